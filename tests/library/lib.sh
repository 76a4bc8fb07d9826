# shellcheck shell=sh
# Builds the program of this folder as $library, for `sim` or for `gpu`.
library=${tmp:?}/library

build_for() {
    archive=$BUILD/on-$1/library/libreductions.a
    make -j"$(nproc)" BUILD="$BUILD" NVCC="$NVCC" "$archive" "$BUILD/sim/libsim.a" && link_for "$1"
}

# link_for sim|gpu [OBJECT]
# shellcheck disable=SC2086 # a list of words
link_for() {
    inputs="-O1 -Icommon -Isteps/shared tests/library/*.c ${2:-} $archive"
    case $1 in
    gpu) "$NVCC" $inputs -o "$library" ;;
    sim) ${CC:-cc} -isystem common/sim/include $inputs "$BUILD/sim/libsim.a" -lstdc++ -lm -o "$library" ;;
    esac
}

# right NAME ARGUMENT...
right() {
    title=$1
    shift
    expect "$title" 0 '^Right in all' "$library" "$@"
}
