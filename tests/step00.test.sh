#!/bin/sh
# Step 00, a whole program with no harness, and what its chapter says of it.
. tests/lib.sh
folder=steps/00-first-kernel
right='^sum: got 999000, want 999000: right$'

check 'step00 builds' make BUILD="$BUILD" "$BUILD/on-sim/step00" "$BUILD/on-sim/step00-race"
expect 'it is right, and free of faults' 0 "$right" env SIM_OPTIONS=--strict "$BUILD/on-sim/step00"
expect 'one sum for all threads is a race' 1 'race.cu:[0-9]+: error: race-global' "$BUILD/on-sim/step00-race"
expect 'it is no rival to step 01' 0 '^// Step 01' make -s diff01

# edited FILE SED-SCRIPT
edited() { sed "$2" "$folder/$1" >"$tmp/mine.cu" && make -s BUILD="$BUILD" sim FILE="$tmp/mine.cu"; }
expect 'its check sees a wrong product' 2 'WRONG$' edited kernel.cu 's/ = a\[i\] \* b\[i\];/ = a[i] + b[i];/'
expect 'question 2: no test of i' 2 'oob-global: thread 232 of block 3 ' edited kernel.cu '/if (i < n)/d'
expect 'question 3: too large a block' 2 '^Launching the kernel failed' edited kernel.cu 's/BLOCK = 256/BLOCK = 2048/'
expect 'an atomic would make the sum right' 0 'got 999000' edited race.cu 's/\*sum += \(.*\);/atomicAdd(sum, \1);/'

if [ -n "$GPU" ]; then
    make -s BUILD="$BUILD" NVCC="$NVCC" "$BUILD/on-gpu/step00" "$BUILD/on-gpu/step00-race"
    expect 'step00 on a GPU' 0 "$right" "$BUILD/on-gpu/step00"
    expect 'the race loses additions there' 1 'WRONG$' "$BUILD/on-gpu/step00-race"
else
    skip 'step00 on a GPU' 'no GPU'
fi
