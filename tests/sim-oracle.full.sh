#!/bin/sh
# The race detector against plain vector clocks, on seeded random programs.
. tests/sim/lib.sh

build_oracle() {
    for name in main clocks; do
        ${CC:-cc} -std=c11 -O2 -Icommon -c "tests/sim/oracle/$name.c" -o "$tmp/$name.o" || return
    done
    BUILD=$BUILD CXX=$CXX common/sim/compile tests/sim/oracle/kernel.cu "$tmp/kernel.o" &&
        $CXX "$tmp/main.o" "$tmp/clocks.o" "$tmp/kernel.o" "$BUILD/sim/libsim.a" -lm -o "$tmp/oracle"
}

check 'the oracle builds' build_oracle
expect 'the race detector agrees with vector clocks' 0 ': 0 disagreements$' "$tmp/oracle"

check 'the oracle for streams builds' "${CC:-cc}" -std=c11 -O2 -Icommon tests/sim/oracle/streams.c \
    "$BUILD/sim/libsim.a" -lm -o "$tmp/streams"
expect 'streams and events order what plain sets say they do' 0 ': 0 disagreements$' "$tmp/streams"
