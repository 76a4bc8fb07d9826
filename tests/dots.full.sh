#!/bin/sh
# Steps 18 and 26: seeded sizes and launches, and the mistakes that their chapters describe.
. tests/one-step.sh

check 'they build' make BUILD="$BUILD" "$bin/step18" "$bin/step18-fp16" "$bin/step26" "$bin/step26-passes" \
    "$bin/step18-wide" "$bin/step26-wide"
launch='"--sms", upto(5), "--blocks-per-sm", upto(3), "--offset-a", upto(8) - 1, "--offset-b", upto(8) - 1'
for step in step18 step18-fp16 step18-wide; do
    check "$step on seeded sizes" sweep $step 12 '"--n", upto(30000), "--block", 32 * upto(8), '"$launch"
done
for step in step26 step26-passes step26-wide; do
    check "$step on seeded sizes" sweep $step 12 '"--n", upto(30000), "--block", 32 * 2 ^ upto(5), '"$launch"
done
expect 'step26 refuses a block that is no subtree' 2 'power of two' "$bin/step26" --block 96

source=steps/18-half-dot/kernel.cu
fails_with 'that multiplies first' '^WRONG' 's/element(x, k) \* element(y, k)/(float)(T)(&)/'
fails_with 'with sums of 16 bits' '^WRONG' 's/sum += eight;/sum = (float)(T)(sum + eight);/'

source=steps/26-same-bits/kernel.cu
fails_with 'with strides that shrink' '^WRONG' 's/stride = 1; stride < WARP; stride \*= 2/stride = 16; stride > 0; stride \/= 2/'
fails_with 'with a running sum over a float4' '^WRONG' 's/^\( *\)(\(__fmul_rn(x.z.*\));/\1\2;/'
fails_with 'with a running sum over the slots' '^WRONG' 's/sum = add_in_order(waiting, k,/sum += add_in_order(waiting, 0,/' \
    --n 131072 --block 64 --seed 3
