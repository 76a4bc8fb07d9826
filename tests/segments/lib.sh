# shellcheck shell=sh
# tenths sim|gpu PROGRAM N EMPTY: tests/segments/tenths.c, linked with that program of step 23.
# shellcheck disable=SC2086 # a list of words
tenths() {
    object=$BUILD/on-$1/$2.o program=${tmp:?}/tenths-$1-$2
    inputs="-O2 -Icommon -DTHIS_STEP=$(echo "$2" | tr - _) tests/segments/tenths.c $object $BUILD/host/libharness.a"
    if [ ! -x "$program" ]; then
        make BUILD="$BUILD" NVCC="$NVCC" "$object" "$BUILD/host/libharness.a" "$BUILD/sim/libsim.a" || return
        case $1 in
        gpu) "$NVCC" $inputs -o "$program" ;;
        sim) ${CC:-cc} -isystem common/sim/include $inputs "$BUILD/sim/libsim.a" -lstdc++ -lm -o "$program" ;;
        esac || return
    fi
    "$program" "$3" "$4"
}

# The baseline has one running sum per lane, and promises less.
segment_programs() { programs | grep '^step23' | grep -v -e baseline -e mine; }
