#!/bin/sh
# The checker's bounds allow what is right and no more, and it names only a cause that is true.
. tests/one-step.sh

source=tests/checker/rms_norm.cu
check 'an RMSNorm that rounds twice builds' build_changed cat $source
expect 'it is right' 0 '^Right in all' "$changed" --check
fails_with 'that is 0.5% off' '^WRONG' 's/ \* scale/ * scale * 1.005f/'

source=tests/checker/argmax.cu
check 'a wrong argmax builds' build_changed cat $source
has_no_count() { "$changed" --check "$@" >"$tmp/said"; grep ^WRONG "$tmp/said" && ! grep counted "$tmp/said"; }
for n in 2 3 33; do
    check "at n = $n, no element is said to be counted twice" has_no_count --n $n
done

source=steps/23-segments/baseline.cu
check "step 23's baseline builds" build_changed cat $source
expect 'it is allowed the error of its long loop' 0 '^Right at' "$changed" --check --n 320000
fails_with 'as if it were a tree' '^WRONG.*tenths' '/adds_serially/d' --n 320000

# 500,000 rows would be allowed 0.09% if every rounding went the same way.
source=steps/14-columns/baseline.cu
fails_with 'with long sums that are 0.03% off' '^WRONG.*positive floats' \
    's/\(out\[[a-zA-Z.]*\]\) = \(.*\);/\1 = (\2) * (rows > 1000 \&\& (\2) != floorf(\2) ? 1.0003f : 1);/' --rows 500000 --cols 1
