#!/bin/sh
# The simulator built with clang finds the same faults and counts, and nvcc takes its test programs.
. tests/sim/lib.sh

if have "$NVCC"; then
    for file in tests/sim/programs/*.cu tests/sim/programs/advice/*.cu tests/sim/*.cu tests/sim/repeats/*.cu; do
        # shellcheck disable=SC2046 # a list of flags
        check "$file is real CUDA" "$NVCC" -std=c++17 -arch=sm_90 --extended-lambda -w -rdc=true -ptx "$file" \
            $(sed -n 's|^// flags: ||p' "$file") -o "$tmp/ptx"
    done
else
    skip "the simulator's test programs are real CUDA" 'no nvcc'
fi

# Whatever options CXX holds, a kernel's shared memory is known, or the file is refused.
echo '__global__ void k(int *x) { __shared__ int s[300]; s[0] = 1; *x = s[0]; }
int main() { cudaFuncAttributes a; cudaFuncGetAttributes(&a, k); printf("%zu", a.sharedSizeBytes); }' >"$tmp/try.cu"
shared_bytes() { env BUILD="$BUILD" CXX="$1" common/sim/run "$tmp/try.cu"; }
for options in -fno-plt -flto '-O3 -ffast-math' '-fPIC -fstack-protector-all'; do
    expect "CXX may hold $options" 0 '^1200$' shared_bytes "$CXX $options"
done
if [ "$(uname -m)" = x86_64 ]; then
    expect 'calls in an unknown form are refused' 2 'try.cu:1: error: .*cannot find this kernel' \
        shared_bytes "$CXX -mcmodel=large"
fi

if ! have clang++; then
    skip 'the simulator works with clang' 'no clang++'
    exit
fi
BUILD=$tmp/clang CXX=clang++
steps=$(for kernel in steps/*/kernel.cu; do echo "$kernel" | cut -c7-8; done | grep -vx -e 00 -e 29)
# shellcheck disable=SC2046 # a list of targets
make -s BUILD="$BUILD" CC=clang CXX=$CXX WERROR=1 STEP_SOURCES="$(kernels)" \
    $(for n in $steps; do echo "$BUILD/on-sim/step$n"; done) || exit
check_mistakes
check_programs
check_counts
expect 'clang++: step 01 fails' 1 'error: uninit-shared' "$BUILD/on-sim/step01" --n 2500
for n in $steps; do
    [ "$n" = 01 ] || check "clang++: step $n is right" "$BUILD/on-sim/step$n" --check
done
