#!/bin/sh
# Step 22: seeded sizes and launches, and the mistakes that its checks catch.
. tests/one-step.sh

check 'they build' make BUILD="$BUILD" "$bin/step22" "$bin/step22-classic" "$bin/step22-wide" "$bin/step22-groups" "$bin/step22-rows"
launch='"--block", 32 * upto(3), "--sms", upto(3), "--offset-a", upto(5) - 1'
check 'step22 on seeded sizes' sweep step22 12 '"--n", upto(150000), '"$launch"
for rung in classic wide groups; do
    check "$rung on seeded sizes" sweep step22-$rung 5 '"--n", upto(40000), '"$launch"
done
check 'short rows' sweep step22-rows 20 '"--rows", upto(1500), "--cols", upto(40), '"$launch"
check 'rows near a tile' sweep step22-rows 15 '"--rows", upto(40), "--cols", upto(3000), '"$launch"
check 'long rows' sweep step22-rows 8 '"--rows", upto(4), "--cols", upto(70000), '"$launch"
for n in 32767 32768 32769 65536 65537; do
    expect "step22 at $n, by the end of a group" 0 '^Right at' "$bin/step22" --check --block 32 --n $n
done
for cols in 1023 1024 1025 32768; do
    expect "rows of $cols, by the end of a tile" 0 '^Right at' \
        "$bin/step22-rows" --check --block 32 --rows 3 --cols $cols
done

source=steps/22-scan/classic.cu
fails_with 'with no ticket' 'no-progress' 's/= start_number(started)/= blockIdx.x/' --n 40000 --block 32
fails_with 'with slots that are not cleared' 'uninit' '/cudaMemsetAsync/d' --n 5000
fails_with 'that looks past a prefix' '^WRONG' 's/seen & PREFIX/false/' --n 9000

source=steps/22-scan/kernel.cu
fails_with 'with slots that are not cleared' 'state zero' 's/atomicAnd(\(.*\), 0)/atomicOr(\1, 0)/' --n 5000
fails_with 'with no prefix at the end of a group' '^WRONG' 's/tiles_before + total/total/' --block 32 --n 70000
fails_with 'with a subtraction' '^WRONG.*spike' 's/threadIdx.x % WARP > 0 ? lanes_before : carry/lanes - x[k].w/' --n 5000

# The barrier in clear_slots matters only if one tile is late to look back, so we hold one up.
late='s/^ *const float tiles_before = /for (int i = 0; i < 3000 \&\& tile + 2 == gridDim.x; i++) warps_before += *(volatile slot *)slots; &/'
changed_by 'with a late tile' 0 '^Right at' "$late" --n 70000 --block 64 --sms 40
fails_with 'that clears before a late tile has read' 'no-progress' "$late; /of the group has looked back/d" \
    --n 70000 --block 64 --sms 40

source=steps/22-scan/rows.cu
fails_with 'that looks back past its row' '^WRONG' 's/ && threadIdx.x < reach//' --rows 9 --cols 1500 --block 32
fails_with 'with a prefix over two rows' '^WRONG' 's/column(columns, size - 1) >= size/true/' --rows 70 --cols 700 --block 32
