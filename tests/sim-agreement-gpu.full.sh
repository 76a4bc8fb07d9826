#!/bin/sh
# The programs in tests/sim/agreement are real CUDA, and a GPU prints what is recorded for them.
#
# NAME.h100 is what NAME.cu printed on an H100 with CUDA 13.0. After a change to NAME.cu, record it
# again: build it as below, and save its standard output.
. tests/lib.sh
have "$NVCC" || { skip 'a GPU prints what is recorded' 'no nvcc' && exit; }
[ -n "$GPU" ] || { skip 'a GPU prints what is recorded' 'no GPU' && exit; }

prints_as_recorded() {
    "$NVCC" -std=c++17 -arch="$GPU" --extended-lambda -w "$1.cu" -o "$tmp/program" &&
        "$tmp/program" >"$tmp/out" && diff "$1.h100" "$tmp/out"
}

if [ "$GPU" != sm_90 ] || ! "$NVCC" --version | grep -q 'release 13\.0'; then
    skip 'a GPU prints what is recorded' 'the recordings are of sm_90 with CUDA 13.0'
    exit
fi
for recording in tests/sim/agreement/*.h100; do
    check "this GPU prints $recording" prints_as_recorded "${recording%.h100}"
done
