#!/bin/sh
# --explain names the inputs that do not reach the result. sim-explain.full.sh tries more programs.
. tests/sim/lib.sh

build_fast tests/sim/lost.cu
check_ways ', a sum'
expect 'a large input is refused' 0 'try a smaller n' explain 0 2000000

# changed_step SED-SCRIPT [OPTION...] checks step 03 with that change.
changed_step() {
    build_changed sed "$1" steps/03-*/kernel.cu >/dev/null || return
    shift
    "$changed" --check "$@"
}
expect 'a step says which element is missing' 1 '^Cause: element 2499 is missing from the sum' \
    changed_step 's/i < n ?/i + 1 < n ?/' --n 2500
expect 'or counted twice' 1 '^Cause: element 0 is counted twice' \
    changed_step 's/i < n ?/i == 0 \&\& n > 0 ? 2 * a[0] * b[0] : &/'
