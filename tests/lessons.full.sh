#!/bin/sh
# The checks' data are a match for the steps' finer points: without one, its step fails.
. tests/lib.sh

# without NN NAME PATTERN SED-SCRIPT
without() {
    build_changed sed "$4" steps/"$1"-*/kernel.cu >"$log" 2>&1 ||
        { fail "step$1 without $2" 'it does not build' && return; }
    expect "step$1 without $2" 1 "$3" "$changed" --check
}

without 09 'the flag' 'no-progress' 's/READY | //'
without 10 'what products lose' '^WRONG.*cancelling' 's/fmaf(x, y, -product)/0.0f/'
without 10 "what the warp's tree loses" '^WRONG' 's/__shfl_down_sync(ALL_LANES, value.lost, stride)/0.0f/'
without 10 'what partial sums have lost' '^WRONG' 's/add(sum, partials.i.)/add(sum, {partials[i].sum, 0.0f})/'
without 11 'its rule for ties' '^WRONG' 's/other.index < best.index/other.index > best.index/'
without 11 'its identity' '^WRONG' 's/{-INFINITY, SIZE_MAX}/{0.0f, SIZE_MAX}/'
without 12 'its -0.0' 'no-progress' 's/value == 0 ? -0.0 : value/value/'
without 14 'the flag' 'no-progress' 's/READY | //'
without 16 'its shuffle for the lanes before' '^WRONG.*spike' 's/__shfl_up_sync(ALL_LANES, lanes, 1)/lanes - value/'
