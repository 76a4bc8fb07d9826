#!/bin/sh
# Each step's kernel.cu is right at one awkward size, in the simulator and on a GPU if there is one.
# steps.full.sh has all their checks, and the other files of their ladders.
. tests/lib.sh

steps=$(programs | grep -v -e -)
# shellcheck disable=SC2046,SC2086 # lists of programs
build() { make -j"$(nproc)" BUILD="$BUILD" NVCC="$NVCC" STEP_SOURCES="$(kernels)" $(printf "$bin/%s\\n" $steps); }

at_one_size() {
    case $("$1" --help) in
    *--heads*) "$1" --check --rows 3 --cols 131 ;;
    *--rows*) "$1" --check --rows 301 --cols 29 ;;
    *) "$1" --check --n 20011 ;;
    esac
}

for back_end in sim gpu; do
    if [ $back_end = gpu ] && [ -z "$GPU" ]; then
        skip 'the steps on a GPU' 'no GPU'
        break
    fi
    bin=$BUILD/on-$back_end
    check "$back_end: they build" build
    expect "$back_end: step01 fails" 1 'that is the lesson' "$bin/step01" --check
    for step in $steps; do
        [ "$step" = step01 ] || expect "$back_end: $step" 0 '^Right at ' at_one_size "$bin/$step"
    done
done
