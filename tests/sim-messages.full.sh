#!/bin/sh
# Programs of several files, what is said when one does not build, and the advice for faults.
. tests/sim/lib.sh

sim() { make -s BUILD="$BUILD" CXX="$CXX" sim "$@"; }

# says PATTERN COMMAND...: it fails, and prints one line, apart from make's own.
says() {
    pattern=$1
    shift
    ! "$@" >"$tmp/said" 2>&1 && cat "$tmp/said" &&
        [ "$(grep -vc '^make' "$tmp/said")" -eq 1 ] && grep -qE "$pattern" "$tmp/said"
}

mkdir "$tmp/my files"
cat >"$tmp/my files/main.cpp" <<'EOF'
#include <cstdio>
#include <cuda_runtime.h>
extern "C" int gold(int n);
int on_gpu(int n), least(int, int, int);
int main() { printf("%d %d %d\n", on_gpu(100), gold(100), least(3, 1, 2)); }
EOF
cat >"$tmp/my files/kernel.cu" <<'EOF'
__device__ int total;
__global__ void add() { atomicAdd(&total, threadIdx.x + SHIFT); }
int on_gpu(int n) { add<<<1, n>>>(); cudaMemcpyFromSymbol(&n, total, sizeof n); return n; }
EOF
echo 'int gold(int n) { int class = n * (n - 1) / 2; return class; }' >"$tmp/gold.c"
echo 'int min(int a, int b) { return a < b ? a : b; } int least(int a, int b, int c) { return min(a, min(b, c)); }' >"$tmp/own.cpp"
echo 'int from_library(void) { return 42; }' >"$tmp/library.c"
${CC:-cc} -c "$tmp/library.c" -o "$tmp/library.o" && ar rc "$tmp/libmine.a" "$tmp/library.o"
echo 'extern "C" int from_library(); int main() { printf("%d", from_library()); }' >"$tmp/user.cu"
main="$tmp/my files/main.cpp" more="'$tmp/my files/kernel.cu' $tmp/gold.c $tmp/own.cpp"

check_messages() {
    for flags in '' --quick; do
        expect "$CXX: C, C++ and CUDA files make one program $flags" 0 '^4950 4950 1$' \
            sim FILE="$main" MORE_FILES="$more" CPPFLAGS=-DSHIFT=0 SIMFLAGS=$flags
    done
    expect "$CXX: LDLIBS" 0 '^42$' sim FILE="$tmp/user.cu" LDLIBS="-L$tmp -lmine -lcudart"
    check "$CXX: an undefined function" says 'from_library is not defined: .*MORE_FILES' sim FILE="$tmp/user.cu"
    check "$CXX: a missing library" says 'library -lnone is not installed' sim FILE="$tmp/user.cu" LDLIBS=-lnone
    expect "$CXX: no main" 2 'has no main.* make check FILE=... PROBLEM=' try '__global__ void k() {}'
    check "$CXX: two mains" says 'main is defined in two files' sim FILE="$tmp/user.cu" MORE_FILES="'$main'"

    lacking=$(printf '#include <%s>\n' thrust/reduce.h cublas_v2.h curand_kernel.h cuda_fp8.h mma.h \
        cub/device/device_scan.cuh cooperative_groups/memcpy_async.h helper_cuda.h)
    expect "$CXX: headers that the simulator lacks may be included" 0 '^fine$' \
        try "$lacking
int main() { puts(\"fine\"); }" -I "$(dirname "$(command -v "$NVCC")")/../include"
    while IFS='|' read -r name text; do
        check "$CXX: a use of $name is one line" says "try.cu:9: error: unsupported: '[a-z:]*$name" try "$lacking
$text"
    done <<'EOF'
thrust|int f(int *x) { return thrust::reduce(x, x + 1); }
cublasSasum|void f(cublasHandle_t handle, float *x) { cublasSasum(handle, 1, x, 1, x); }
curandState|__global__ void k(curandState *state) {}
EOF
    expect "$CXX: cuBLAS's names and handles stop nothing" 0 '^1$' try '#include <cublas_v2.h>
#include <cublasLt.h>
cublasHandle_t blas; cublasLtHandle_t lt; cublasComputeType_t type = CUBLAS_COMPUTE_32F;
int main() { const cublasStatus_t made = cublasCreate(&blas); cublasLtCreate(&lt);
cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH); printf("%d", made == CUBLAS_STATUS_SUCCESS); cublasDestroy(blas); }'
    expect "$CXX: a missing header of the user's own" 2 'try.cu:1: error: .*mine.h' try '#include "mine.h"'
    check "$CXX: curly quotes" says 'try.cu:1: error: .*curly quotes' \
        try "$(printf 'int main() { puts(\342\200\234a\342\200\235); }')"
    check "$CXX: mixed types" says 'try.cu:1: error: ' try '__global__ void k(float a, int b) { a = max(min(a, b), 1); }'
    expect "$CXX: an error in our template is at the user's line" 2 '^[^ ]*try.cu:2: error: ' try '#include <cub/cub.cuh>
struct S {}; __global__ void k(S s) { __shared__ cub::WarpReduce<S>::TempStorage t; cub::WarpReduce<S>(t).Sum(s); }'
    cp "$log" "$tmp/said"
    check "$CXX: and names no header of ours" test "$(grep -c sim/include "$tmp/said")" -eq 0
}
check_messages
cp "$tmp/library.c" "$tmp/Zoë's (2).c"
expect 'MORE_FILES may be one odd name' 0 '^42$' sim FILE="$tmp/user.cu" MORE_FILES="$tmp/Zoë's (2).c"
check 'but two such names need quotes' says 'put quotes' sim FILE="$tmp/user.cu" MORE_FILES="$tmp/Zoë's (2).c b.c"
check 'a non-breaking space' says 'try.cu:1: error: .*non-breaking' try "$(printf 'int\302\240main() {}')"

expect '__CUDA_ARCH__ in a function for both sides' 0 'try.cu:2: warning: .*__CUDA_ARCH__' try '__host__ __device__ int f() {
#if __CUDA_ARCH__ >= 700
#endif
return 0; } int main() {}'
expect 'but not in device code' 0 '^ran$' try '__global__ void k() {
#if __CUDA_ARCH__ >= 700
#endif
} int main() { puts("ran"); }'
check 'where nothing else is said' test "$(wc -l <"$log")" = 1

# hints PATTERN BODY: two launches of 2 blocks, on an unwritten buffer and on one of zeros.
hints() {
    expect "advice: $1" 1 "^    .*$1" try "__global__ void k(float *x, float *zeros, int pass) { const int t = threadIdx.x; $2 }
int main() { float *x, *zeros; cudaMalloc(&x, 256); cudaMalloc(&zeros, 256); cudaMemset(zeros, 0, 256);
for (int pass = 0; pass < 2; pass++) k<<<2, 32>>>(x, zeros, pass); }"
}
hints 'block that returns early' 'if (t || (!pass && blockIdx.x)) return; if (!pass) x[0] = 1; else zeros[blockIdx.x] = x[blockIdx.x];'
hints 'set it first, with cudaMemset' 'atomicAdd(x, 1);'
hints 'can be lost: use an atomic' '__shared__ float s[2]; if (!t) s[0] = 0; __syncthreads(); s[0] += 1;'
hints 'put a __syncthreads' '__shared__ float s[2]; if (!t) s[0] = 0; zeros[blockIdx.x * 32 + t] = s[0];'
hints 'it is NaN' 'float seen; do seen = __int_as_float(atomicCAS((int *)zeros, 0, -1)); while (seen != seen || !seen);'
hints '32-bit index has probably overflowed' 'int rows = 1 << 16; zeros[0] = x[rows * (rows / 2) + 99999];'

expect 'a launch that sets a bit field keeps its new neighbours' 0 '^12$' try 'struct B { unsigned seen : 1, value : 31; };
__global__ void k(B *b) { b->seen = 1; }
int main() { B *b; cudaMallocManaged(&b, 4);
for (unsigned v = 10; v < 13; v++) { *b = {0, v}; k<<<1, 1>>>(b); cudaDeviceSynchronize(); } printf("%u", b->value); }'

with_lines() (
    export SIM_OPTIONS=--lines
    try "$@"
)
expect 'atomics on one address are counted as serialised' 0 '^ +31 atomics on that line wait' \
    with_lines '__device__ int bins[32]; __global__ void k() { atomicAdd(bins, 1);
atomicAdd(bins + threadIdx.x, 1); } int main() { k<<<1, 32>>>(); }'
cp "$log" "$tmp/said"
check 'and those on different addresses are not' test "$(grep -c 'on that line wait' "$tmp/said")" -eq 1

make -s BUILD="$BUILD" "$BUILD/on-sim/step17" || exit
expect 'they are a column of the CSV' 0 ',launches,sectors,serialised_atomics,' "$BUILD/on-sim/step17" --csv --n 2500
expect 'a step may have as many SMs as an H100' 0 '^Right' "$BUILD/on-sim/step17" --check --n 100000 --sms 132
expect "the simulator's own limit is no fault of the step" 2 'at most 256 multiprocessors' \
    "$BUILD/on-sim/step17" --check --n 400000 --sms 300 --blocks-per-sm 32 --block 32

have clang++ || { skip "clang's messages" 'no clang++' && exit; }
CXX=clang++
check_messages
build_fast tests/sim/lost.cu
check_ways ', a sum'
