#!/bin/sh
# The simulator names each mistake at its line, gives advice that mends it, and has nothing to say
# of a correct program. This is a sample: sim-faults.full.sh has the other programs.
. tests/sim/lib.sh

only=in_sample
check_mistakes
check_programs
check_advice
check_agreement warps

build_fast tests/sim/lost.cu
check_ways ', a sum'
expect 'a large input is too much to explain' 0 'try a smaller n' explain 0 2000000
