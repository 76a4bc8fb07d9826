#!/bin/sh
# `make sim` as people use it: their files, options, counts, traces, refusals, limits and gdb.
. tests/sim/lib.sh

sim() { make -s BUILD="$BUILD" sim "$@"; }

make -s BUILD="$BUILD" "$BUILD/on-sim/step01" || exit

line=$(grep -n 'slots\[t\] += ' steps/01-*/kernel.cu | cut -d: -f1)
expect 'step 01 is shown the line that reads the unwritten slot' 1 \
    "^steps/01-tail-bug/kernel.cu:$line: error: uninit-shared: thread [0-9]+ of block 2 reads slots\\[452\\]" \
    "$BUILD/on-sim/step01" --n 2500 --block 1024

check_counts
with() { SIM_OPTIONS=$1 "$tmp/program" 512; }
expect 'barriers are counted for each block' 0 " 16 +0 +0  .*:$(line_of barrier)\$" with --lines
expect 'atomics are counted' 0 " 0 +0 +2  .*:$(line_of atomic)\$" with --lines
expect 'an unknown option is refused' 2 "cannot use '--line'" with --line
expect 'a trace that cannot be written is refused' 2 'cannot write' with "--trace '$tmp/no/t'"
with "--trace '$tmp/a trace' --trace-block 1" >/dev/null
expect "the trace has the chosen block's accesses" 0 \
    "^1 tree $(line_of load) 0 7 read global in 4 4 0:480 1:481 .* 31:511\$" cat "$tmp/a trace"
expect 'the trace has barriers' 0 "^1 tree $(line_of barrier) 8 - barrier - - 0 0\$" cat "$tmp/a trace"

cp tests/sim/tree.cu "$tmp/mine.cu"
expect 'a trace does not replace another file' 2 'is not a trace' with "--trace '$tmp/mine.cu'"
expect "nor does a step's" 2 'is not a trace' "$BUILD/on-sim/step01" --n 2048 --trace "$tmp/mine.cu"
check 'and that file is unharmed' cmp tests/sim/tree.cu "$tmp/mine.cu"
check 'a trace replaces an older one' with "--trace '$tmp/a trace'"

expect 'past the memory limit it stops' 2 'tree.cu:[0-9]+: error: limit: in needs 2097152 bytes' \
    env SIM_MEMORY_MB=1 "$tmp/program" 524288
expect 'a limit that is no number is refused' 2 'SIM_MEMORY_MB must be' \
    env SIM_MEMORY_MB=1G "$tmp/program"

if have gdb; then
    expect 'gdb stops at a line of a kernel, in the chosen thread' 0 ' = \{2, 0, 1, 2\}' \
        gdb -q -nx -batch -ex "break tree.cu:$(line_of sequential) if threadIdx.x == 0 && blockIdx.x == 2" \
        -ex 'run 768' -ex 'print s[0]@4' "$tmp/program"
else
    skip 'gdb stops at a line of a kernel' 'no gdb'
fi

# As Visual Studio saves it, in a folder such as a desktop has.
folder="$tmp/Zoë's CUDA (week 2) & \$more, 100%"
mkdir "$folder"
printf '#define LAST 3\r\n' >"$folder/sizes.h"
{
    printf '\357\273\277// Größe, 総和, and in Latin-1: \351\r\n'
    sed 's/$/\r/' <<'EOF'
#include "cuda_runtime.h"
#include "sizes.h"
#define SHOW(x) \
    printf("block %d\n", x)
__global__ void k(int *x) { SHOW(blockIdx.x); x[blockIdx.x + SHIFT] = LAST; }
int main(int argc, char **argv) {
    int *x;
    cudaMalloc(&x, 2 * sizeof(int));
    k << <2, 1 >> > (x);
    printf("%d arguments, the last %s\n", argc - 1, argv[argc - 1]);
}
EOF
} >"$folder/my sum.cu"
expect 'a fault in such a file is given its path and line' 2 \
    "^$tmp/Zoë's CUDA \\(week 2\\) & .more, 100%/my sum.cu:6: error: oob-global: .* x\\[2\\]" \
    sim FILE="$folder/my sum.cu" CPPFLAGS=-DSHIFT=1
expect 'make sim passes on CPPFLAGS and ARGS' 0 '^2 arguments, the last b  c$' \
    sim FILE="$folder/my sum.cu" CPPFLAGS='-DSHIFT=0 -DN=8 -DK=2' ARGS="a 'b  c'" SIMFLAGS=--reverse
cp "$log" "$tmp/reversed"
expect 'SIMFLAGS=--reverse runs the last block first' 0 '^block 1$' head -n 1 "$tmp/reversed"
check "nothing is left beside the user's file" test "$(find "$folder" -type f | wc -l)" -eq 2

expect 'make sim asks for a file' 2 'make sim FILE=' sim
expect 'a missing file is named' 2 'gone.cu: error: there is no such file' sim FILE=gone.cu
printf '\377\376i\0n\0t\0' >"$tmp/wide.cu"
expect 'UTF-16 is named' 2 'save it as UTF-8' sim FILE="$tmp/wide.cu"

expect 'what it lacks is refused by name' 2 'try.cu:1: error: .*textures' try '__global__ void k(cudaTextureObject_t t) {}'
expect "the program's own exit status is kept" 7 '^bye$' try 'int main() { puts("bye"); return 7; }'
expect "a failed assert after a fault gives status 1" 1 'Assertion' \
    try '__global__ void k(int *x) { ++*x; } int main() { int *x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); assert(!x); }'

# A step and the file before it are linked together, and may each give one name to different things.
same_name() {
    BUILD=$BUILD common/sim/compile tests/sim/same-name.cu "$tmp/first.o" &&
        BUILD=$BUILD common/sim/compile tests/sim/same-name.cu "$tmp/second.o" -DSECOND &&
        $CXX "$tmp/first.o" "$tmp/second.o" "$BUILD/sim/libsim.a" -lm -o "$tmp/both" && "$tmp/both"
}
expect "a file keeps its own structs, functions and shared arrays, where another has the same names" 0 \
    '^2222 4444 4$' same_name
