# shellcheck shell=sh
# build_for sim, or build_for gpu: builds the program of this folder as $library.
library=${tmp:?}/library

# shellcheck disable=SC2086 # lists of words
build_for() {
    archive=$BUILD/on-$1/library/libreductions.a
    inputs="-O2 -Icommon -Isteps/shared tests/library/*.c $archive"
    make -j"$(nproc)" BUILD="$BUILD" NVCC="$NVCC" ${2:-} "$archive" "$BUILD/sim/libsim.a" || return
    if [ "$1" = gpu ]; then
        "$NVCC" $inputs -o "$library"
    else
        ${CC:-cc} -isystem common/sim/include $inputs "$BUILD/sim/libsim.a" -lstdc++ -lm -o "$library"
    fi
}

# right NAME ARGUMENT...
right() {
    name=$1
    shift
    expect "$name" 0 '^Right in all' "$library" "$@"
}
