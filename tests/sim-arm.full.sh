#!/bin/sh
# The simulator on 64-bit Arm, as on a Jetson or in a Mac's container: built by a cross compiler, and
# run by qemu. The rewriter runs on this machine, and is told by the assembly what the target is.
. tests/sim/lib.sh

for tool in aarch64-linux-gnu-g++ qemu-aarch64; do
    have $tool || { skip 'the simulator on Arm' "no $tool" && exit; }
done

# The simulator calls binutils by their plain names.
mkdir -p "$tmp/bin" "$tmp/arm/sim"
for tool in objcopy addr2line ar; do
    ln -s "$(command -v aarch64-linux-gnu-$tool)" "$tmp/bin/$tool"
done
cp "$BUILD/sim/rewrite" "$tmp/arm/sim/"
export PATH="$tmp/bin:$PATH" QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
BUILD=$tmp/arm CXX=aarch64-linux-gnu-g++ EMULATOR=qemu-aarch64

steps=$(for kernel in steps/*/kernel.cu; do echo "$kernel" | cut -c7-8; done | grep -vx 29)
# shellcheck disable=SC2046 # a list of targets
make -s -j2 BUILD="$BUILD" CC='aarch64-linux-gnu-gcc -DSIM_SLOTS=2048' CXX=$CXX WERROR=1 -o "$BUILD/sim/rewrite" \
    STEP_SOURCES="$(kernels)" $(for n in $steps; do echo "$BUILD/on-sim/step$n"; done) || exit

# A step on a matrix refuses --n, with status 2.
is_right_at_one_size() {
    $EMULATOR "$1" --check --n 2500 || { [ $? -eq 2 ] && $EMULATOR "$1" --check --rows 65 --cols 29; }
}

expect 'Arm: step 01 fails at its line' 1 'kernel.cu:[0-9]+: error: uninit-shared' $EMULATOR "$BUILD/on-sim/step01" --n 2500
for n in $steps; do
    [ "$n" = 01 ] || check "Arm: step $n is right" is_right_at_one_size "$BUILD/on-sim/step$n"
done
for file in tests/sim/mistakes/*.cu; do
    build "$file"
    check "Arm: $file is diagnosed" is_diagnosed "$file" ''
done
check_programs
check_agreement api atomics conversions
build_fast tests/sim/mistakes/tail_not_zeroed.cu
check 'Arm: --quick finds a fault in the last block' is_diagnosed tests/sim/mistakes/tail_not_zeroed.cu --quick
build_fast tests/sim/mistakes/tail_not_zeroed.cu -DFIXED
check 'Arm: and computes the others' is_right_quickly
