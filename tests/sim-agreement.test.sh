#!/bin/sh
# Each program in tests/sim/agreement prints in the simulator what it printed on an H100.
. tests/sim/lib.sh

check_agreement cub
