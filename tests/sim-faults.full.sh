#!/bin/sh
# The mistakes and the marked programs that are not in the sample of sim-faults.test.sh.
. tests/sim/lib.sh

not_in_sample() { ! in_sample "$1"; }
only=not_in_sample
check_mistakes
check_programs
