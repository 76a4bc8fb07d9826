#!/bin/sh
# The simulator prints what an H100 printed, and compiles what nvcc compiles.
# sim-agreement.full.sh has the slower half.
. tests/sim/lib.sh

check_agreement conversions warps cub half
check 'the statements that nvcc accepts compile' accepts_statements
for words in 'convert both' 'not a tile' 'no shfl_xor'; do
    check "refused with a cure: $words" refuses_statement "$(statements refused | grep -m 1 "^$words")"
done
