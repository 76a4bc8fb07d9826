#!/bin/sh
# make check: a verdict of each kind. tests/check.full.sh has every problem and signature.
. tests/lib.sh
verdict() { make -s BUILD="$BUILD" ARCH= check "$@"; }

expect 'make check alone lists the problems' 0 '^cross-entropy ' verdict
expect 'a lost tail is wrong' 2 '^Wrong at n = 1,003: ' verdict FILE=tests/check/sum.cu PROBLEM=sum N=1003
cp "$log" "$tmp/said"
check 'and its elements are named' grep -q '^Cause: elements 1000 to 1002 are missing from the sum' "$tmp/said"
expect 'mended, it fails only hard cases' 0 \
    '^Right on ordinary input, but not on: misaligned pointers; an output that starts as garbage\.$' \
    verdict FILE=tests/check/sum.cu PROBLEM=sum N=1003 CPPFLAGS=-DFIXED
