#!/bin/sh
# Step 23: seeded sizes and launches, long runs of empty segments, one long segment, and the
# mistakes that its checks catch.
. tests/one-step.sh
. tests/segments/lib.sh

check 'they build' make BUILD="$BUILD" "$bin/step23" "$bin/step23-path"
launch='"--sms", upto(12), "--blocks-per-sm", upto(4), "--offset-a", upto(32) - 1, "--offset-b", upto(2) - 1'
check 'step23 on seeded sizes' sweep step23 25 '"--n", upto(70000), '"$launch"
check 'path on seeded sizes' sweep step23-path 10 '"--n", upto(20000), "--block", upto(200)'
expect 'more parts of a segment than a block has threads' 0 '^Right at' \
    "$bin/step23" --check --n 900001 --sms 100 --blocks-per-sm 3

for step in $(segment_programs); do
    expect "$step on one long segment of 0.1f" 0 '^Right' tenths sim "$step" 500000 0
    expect "$step with whole shares of empty segments" 0 '^Right' tenths sim "$step" 9001 20000
    expect "$step with only empty segments" 0 '^Right' tenths sim "$step" 0 2500
done

source=steps/23-segments/kernel.cu
fails_with 'that leaves out the earlier parts' '^WRONG' 's/+= earlier/+= 0 * earlier/' --n 20011
fails_with 'with slots that are not cleared' 'state zero' 's/atomicExch(from, 0)/atomicOr(from, 0)/' --n 20011
fails_with 'that does not write a sum of 0' '^WRONG|uninit' 's/out\[s\] = sum/if (end > begin) &/' --n 2500
fails_with 'with no barrier after a tile' 'race-shared' '/the tree has been read/d' --n 20011 --sms 1 --blocks-per-sm 1
fails_with 'with the difference of two prefix sums' '^WRONG.*uneven' \
    's/range_sum(tree, \(max[^)]*) - origin\), \(.*\));/range_sum(tree, 0, \2) - range_sum(tree, 0, \1);/' --n 2500
