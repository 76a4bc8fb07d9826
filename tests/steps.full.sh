#!/bin/sh
# Every program under steps/ runs its own checks, in the simulator and on a GPU if there is one.
. tests/lib.sh

# shellcheck disable=SC2046 # a list of programs
build() { make -j"$(nproc)" BUILD="$BUILD" NVCC="$NVCC" $(printf "$bin/%s\\n" $(programs)); }
# shows NAME PATTERN: what the last program printed has it.
shows() { cp "$log" "$tmp/last" && expect "$1" 0 "$2" cat "$tmp/last"; }

run_all() {
    bin=$BUILD/on-$1
    check "$1: they build" build
    expect "$1: step01 fails" 1 'that is the lesson' "$bin/step01" --check
    for case in '2,048 with 1024.*right' '3,072 with 1024.*right' '2,500 with 1024.*WRONG' \
        'with 1000 .*WRONG' 'block 2 .*garbage'; do
        shows "$1: step01 shows $case" "$case"
    done
    expect "$1: step02 mends it" 0 '2,500 with 1024.*right' "$bin/step02" --check
    expect "$1: step09 fails step10's check" 0 '^cancelling floats .* FAIL .* pass$' "$bin/step10" --check
    for program in $(programs | grep -vx -e step01 -e step02 -e step04-volatile -e step10); do
        expect "$1: $program" 0 '^Right in all ' "$bin/$program" --check
    done
}

run_all sim
expect "step01's last case names bug 2" 1 'uninit-shared: thread 992 of block 0 reads slots\[1000\]' "$bin/step01" --check
expect 'the volatile warp is a race' 1 'error: race-shared' "$bin/step04-volatile" --n 256

for n in 511 512 513; do
    expect "step09 at $n, beside the most that one block of 32 takes" 0 '^Right at' \
        "$bin/step09" --check --block 32 --n $n
done
expect "step09's idea alone is measured beside step08" 0 ' step08 +slots$' "$bin/step09-slots" --n 256

# changes STEP COLUMN '<' or '>': how that count compares with the rival's.
changes() {
    "$bin/$1" --n 16384 --sms 1 --csv | awk -F, -v name="$2" '
        { print }
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i }
        NR == 2 { before = $at }
        END { exit !(at && NR == 3 && $at '"$3"' before) }'
}
check 'step03 has fuller warps' changes step03 lanes_per_request '>'
check 'the strided index has bank conflicts' changes step03-strided bank_conflicts '>'
check 'step04 has fewer barriers' changes step04 barriers '<'
check 'step05 makes fewer requests' changes step05 requests '<'
check 'step06 shuffles' changes step06 shuffles '>'
check 'step07 has fewer launches' changes step07 launches '<'
check 'step08 gets more from a request' changes step08 sectors_per_request '>'
expect 'a thread per row uses an eighth of what it fetches' 0 '^bytes used / bytes fetched .* 0.1[23]( |$)' \
    "$bin/step12-baseline" --rows 128 --cols 784

if [ -n "$GPU" ]; then run_all gpu; else skip 'the steps on a GPU' 'no GPU'; fi
