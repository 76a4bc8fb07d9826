#!/bin/sh
# What of the benchmark needs no GPU: its random shapes, and where it takes CUB from.
# shellcheck disable=SC2016 # awk programs
. tests/lib.sh

check 'the shapes build' "${CC:-cc}" -std=c11 -Icommon tests/bench/shapes.c common/bench/shapes.c -lm -o "$tmp/shapes"
for seed in $(seq 50); do "$tmp/shapes" "$seed"; done >"$tmp/all"

# The longer side is rounded, which can move a size by less than 1%.
check 'each has 2^14 to 2^27 elements' awk '
    $1 * $2 < 0.99 * 2 ^ 14 || $1 * $2 > 1.01 * 2 ^ 27 { print; bad++ }
    END { exit bad || NR != 50 * 40 }' "$tmp/all"
check 'half are small, half are tall, and most are unaligned' awk '
    function near(count, share) { return count > (share - 0.05) * NR && count < (share + 0.05) * NR }
    { small += $1 * $2 < 2 ^ 20.5; tall += $1 > $2; unaligned += $2 % 4 != 0 }
    END { print small, tall, unaligned; exit !(near(small, 0.5) && near(tall, 0.5) && near(unaligned, 0.77)) }' "$tmp/all"
check 'other seeds give other shapes' test "$(sort -u "$tmp/all" | wc -l)" -gt 1950

"$tmp/shapes" >"$tmp/usual"
awk -F, '$1 == "floor" { print $2, $3 }' plots/data/h100/columns-random.csv >"$tmp/recorded"
check 'the recorded shapes are those of the usual seed' diff "$tmp/usual" "$tmp/recorded"

# cub_command CCCL: how make would compile CUB's calls.
cub_command() { make -n BUILD="$tmp/build" ARCH=sm_80 PEERS=cub CCCL="$1" "$tmp/build/on-gpu/common/peers/cub.o"; }
mkdir -p "$tmp/clone/libcudacxx" "$tmp/package/include/cccl/cub" && touch "$tmp/package/include/cccl/cub/version.cuh"
expect 'CCCL may be a clone' 0 "clone/cub -I$tmp/clone/thrust -I$tmp/clone/libcudacxx/include " cub_command "$tmp/clone"
expect 'or a package of headers' 0 " -I$tmp/package/include/cccl " cub_command "$tmp/package"
expect 'or the folder that holds cub' 0 " -I$tmp/package/include/cccl/. " cub_command "$tmp/package/include/cccl"
expect 'any other folder is refused' 2 'has no cub/version.cuh' cub_command "$tmp"
