#!/bin/sh
# Step 25: every k, the paths that only a large n takes, and the mistakes that its data catch.
. tests/one-step.sh

step=$bin/step25
rungs=$(programs | sed -n "/^step25-/s|^|$bin/|p")
# shellcheck disable=SC2086 # a list of targets
check 'they build' make BUILD="$BUILD" "$step" $rungs

# every_k PROGRAM STRIDE
every_k() {
    for k in $(seq "$2" "$2" 64); do
        "$1" --check --k "$k" --n $((k * 211)) --seed "$k" || return
    done
}
check 'every k from 1 to 64' every_k "$step" 1
for rung in $rungs; do
    check "${rung##*/}: every 21st k" every_k "$rung" 21
done
for program in "$step" $rungs; do
    for k in 0 65; do expect "${program##*/} refuses a k of $k" 2 'use 1 to 64$' "$program" --k $k; done
done
expect 'a k above n' 0 '^Right at' "$step" --check --n 5 --k 64
expect 'two levels above the input' 0 '^Right at' "$step" --check --n 1048707 --k 64 --block 96

source=steps/25-top-k/kernel.cu
changed_by 'with no rotation' 0 '^Right at' 's/(threadIdx.x + place) % TILE/threadIdx.x % TILE/' --n 20010
fails_with 'without a second round' '^WRONG' 's/passed <= TILE/true/' --n 8192
fails_with 'with a threshold that shuts out the kth' '^WRONG' 's/\.index + 1}/.index}/' --n 8192
fails_with 'with too high a first threshold' '^WRONG' 's/reach >= k/reach + 1 >= k/' --n 8191 --k 64
fails_with 'with no rule for ties' '^WRONG' 's/x.index < y.index/y.index == SIZE_MAX/' --n 100
fails_with 'with 0 as the identity' '^WRONG' 's/best = NAN/best = 0/' --n 20011
fails_with 'with minus infinity as the identity' '^WRONG.*NaN' 's/best = NAN/best = -INFINITY/' --n 20011
