#!/bin/sh
# A GPU prints what is recorded for the programs in tests/sim/agreement.
#
# NAME.h100 is what NAME.cu printed on an H100 with CUDA 13.0. After a change to NAME.cu, record it
# again: build it as below, and save its standard output.
. tests/lib.sh
title='a GPU prints what is recorded'
[ -n "$GPU" ] || { skip "$title" 'no GPU' && exit; }
if [ "$GPU" != sm_90 ] || ! "$NVCC" --version | grep -q 'release 13\.0'; then
    skip "$title" 'the recordings are of sm_90 with CUDA 13.0'
    exit
fi

folder=tests/sim/agreement
names=$(basename -s .h100 "$folder"/*.h100)

build_all() {
    echo "$names" | xargs -P "$(nproc)" -I NAME \
        "$NVCC" -std=c++17 -arch="$GPU" --extended-lambda -w "$folder/NAME.cu" -o "$tmp/NAME"
}
prints_as_recorded() { "$tmp/$1" >"$tmp/out" && diff "$folder/$1.h100" "$tmp/out"; }

check 'the programs build' build_all
for name in $names; do
    check "this GPU prints $folder/$name.h100" prints_as_recorded "$name"
done
