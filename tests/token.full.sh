#!/bin/sh
# Step 29's ladder, its library function, and whether its checks notice mistakes.
. tests/lib.sh

# run_all sim|gpu PATTERN
run_all() {
    for file in steps/29-token/*.cu; do
        name=${file##*/} && name=step29-${name%.cu} && program=$BUILD/on-$1/${name%-kernel}
        check "$1: $file builds" make BUILD="$BUILD" NVCC="$NVCC" "$program"
        expect "$1: and is right" 0 "$2" "$program" --check
    done
}
run_all sim '^Right on a wider one'
expect 'an unknown option is refused' 2 'no other option' "$BUILD/on-sim/step29" --n 5

objects=$BUILD/on-sim
library="$objects/library/step28.o $objects/library/step29.o"
# link_with OBJECT...: with all that step29 has beside its own two objects.
# shellcheck disable=SC2086 # a list of files
link_with() {
    ${CXX:-c++} "$@" "$objects/step29-norms.o" "$objects/token/models.o" "$objects/token/reference.o" \
        "$objects/library/step12.o" "$objects/library/step20.o" $library "$BUILD/sim/libsim.a" -lm -pthread -o "$tmp/program"
}

# run_changed SED-SCRIPT [FLAG]
run_changed() {
    rm -rf "$tmp/steps" && mkdir "$tmp/steps" && cp -R steps/shared steps/29-token "$tmp/steps" &&
        sed -i "$1" "$tmp"/steps/29-token/*.cu* &&
        BUILD=$BUILD common/sim/compile "$tmp/steps/29-token/kernel.cu" "$tmp/changed.o" -Icommon -DTHIS_STEP=step29 ${2:+"$2"} &&
        link_with "$tmp/changed.o" "$objects/step29-main.o" || return 2
    "$tmp/program"
}
expect 'a read before the wait is named' 1 'race-launch' \
    run_changed '/^    load(in,/d; s/^    wait_for_kernel_before/load(in, p.in, p.cols); &/'
expect 'and the verdict is then not Right' 1 'WRONG on a narrow model: the simulator found' "$tmp/program"
expect 'RoPE that turns the wrong way is noticed' 1 'WRONG.*position 1' run_changed 's/, sinf(angle)/, -sinf(angle)/'
expect 'and a norm with no eps' 1 'WRONG.*position 0' run_changed 's/ + m.eps//'
expect 'and a cache that overflows' 1 'error: |WRONG' run_changed 's/position < m.capacity/position <= m.capacity/'
expect 'and no barrier before the length grows' 1 'race-global' run_changed '/every thread has read the length/d'
expect 'and none between the warps' 1 'error: (race|uninit)-shared' run_changed "/every warp's sums/d"

arguments() {
    ${CC:-cc} -Icommon -isystem common/sim/include -c tests/token/arguments.c -o "$tmp/arguments.o" &&
        link_with "$tmp/arguments.o" && "$tmp/program"
}
expect 'reduce_token refuses bad arguments' 0 '^All 17 were refused' arguments

# The simulator is an sm_90 if any part of the program is compiled for one.
on_sm_80() {
    library="$tmp/28.o $tmp/29.o"
    for n in 28 29; do BUILD=$BUILD common/sim/compile steps/$n-*/kernel.cu "$tmp/$n.o" -arch=sm_80 || return; done
    run_changed '' -arch=sm_80
}
expect 'before sm_90, the file before runs' 0 'needs sm_90 .* only norms runs' on_sm_80

if have "$NVCC"; then
    # The oldest that this nvcc knows has no dependent launch, and sm_90 has.
    archs="$("$NVCC" --list-gpu-code | grep -m 1 -xE 'sm_(60|70|75)') sm_90"
    check "it builds for $archs" make BUILD="$tmp" WERROR=1 NVCC="$NVCC" ARCH="$archs" \
        "$tmp/on-gpu/step29.o" "$tmp/on-gpu/step29-baseline.o" "$tmp/on-gpu/step29-main.o" "$tmp/on-gpu/token/speak.o"
else
    skip 'step 29 builds for a GPU' 'no nvcc'
fi
if [ -n "$GPU" ]; then run_all gpu '^Right on one with the longest rows'; else skip 'step 29 on a GPU' 'no GPU'; fi
