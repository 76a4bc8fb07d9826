// Sums in 16-bit floats: which ones get a warning, and which must not.
#include "check.h"

#include <cuda_bf16.h>
#include <float.h>

template <class T> static T *repeated(size_t n, float value)
{
    T *data;
    cudaMallocManaged(&data, n * sizeof *data);
    for (size_t i = 0; i < n; i++)
        data[i] = value;
    return data;
}

template <class T> static __global__ void sum_in_turn(const T *in, int n, T *out)
{
    T sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[i];
    *out = sum;
}

static __global__ void compensated(const half *in, int n, half *out)
{
    half sum = 0, lost = 0;
    for (int i = 0; i < n; i++) {
        const half term = in[i] + lost, next = sum + term;
        lost = term - (next - sum);
        sum = next;
    }
    *out = sum;
}

static __global__ void stalls(const half *in, int n, half *out)
{
    half sum = 0;
    for (int i = 0; i < n; i++)
        sum = in[i] + sum; // warning: half-sum
    *out = sum;
}

static __global__ void dot_stalls(const nv_bfloat162 *in, int n, float *out)
{
    nv_bfloat162 sum = __float2bfloat162_rn(0);
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        sum = __hfma2(in[i], in[i], sum); // warning: half-sum
    out[threadIdx.x] = __high2float(sum);
}

static __global__ void atomic_stalls(half *total)
{
    atomicAdd(total, 1.0f); // warning: half-sum
}

static __global__ void overflows(half2 *total, half *out, float sum)
{
    atomicAdd(total, half2(1, 30000)); // warning: half-sum
    out[threadIdx.x] = sum;            // warning: half-sum
}

// Each addend is lost, but no sum is being built up.
static __global__ void add_arrays(nv_bfloat16 *x, const nv_bfloat16 *step, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        x[i] += step[i];
}

static __global__ void minus_infinities(half *x)
{
    x[0] = __hmax(x[0], -FLT_MAX);
    x[1] = __float2half(-1e9f) + x[1];
    x[2] = -CUDART_MAX_NORMAL_FP16 + half(-100);
    x[3] = hexp(-CUDART_MAX_NORMAL_FP16 - half(100));
}

static __global__ void odd_pair(const half *x, float *out)
{
    *out = __low2float(*(const half2 *)(x + 1)); // error: misaligned
}

static __global__ void races(half *x)
{
    x[threadIdx.x] += x[threadIdx.x + 1]; // error: race-global
}

int main()
{
    half *ones = repeated<half>(4096, 1), *out = repeated<half>(4, 0);
    float *wide = repeated<float>(2, 0);
    sum_in_turn<<<1, 1>>>(ones, 2048, out);
    CHECK(__half2float(fetch(out)) == 2048);

    // The tail of a softmax is lost too, but comes to almost nothing.
    half *tail = repeated<half>(4096, 1e-6f);
    tail[0] = tail[1] = 1;
    sum_in_turn<<<1, 1>>>(tail, 4096, out);
    CHECK(__half2float(fetch(out)) == 2);
    half *crumbs = repeated<half>(4098, 0x1p-10f);
    crumbs[0] = crumbs[1] = 1024;
    compensated<<<1, 1>>>(crumbs, 4098, out);
    CHECK(__half2float(fetch(out)) == 2052);
    nv_bfloat16 *large = repeated<nv_bfloat16>(4096, 512), *small = repeated<nv_bfloat16>(4096, 1);
    add_arrays<<<1, 2>>>(large, small, 4096);
    minus_infinities<<<1, 1>>>(out);
    CHECK(__hisinf(fetch(out + 1)) == -1 && __hisinf(fetch(out + 2)) == -1 && !fetch(out + 3));
    CHECK(__hisinf(half(60000) + half(60000)) && __hisinf(half(7e4f))); // the host gets no warning

    stalls<<<1, 1>>>(ones, 4096, out);
    CHECK(__half2float(fetch(out)) == 2048);
    dot_stalls<<<1, 2>>>((nv_bfloat162 *)small, 2048, wide);
    CHECK(fetch(wide) == 256);
    cudaMemset(out, 0, 4 * sizeof *out);
    atomic_stalls<<<16, 256>>>(out);
    CHECK(__half2float(fetch(out)) == 2048);
    overflows<<<1, 3>>>((half2 *)out, tail, 70000);
    CHECK(__hisinf(fetch(out + 1)) && __hisinf(fetch(tail)));
    races<<<1, 2>>>(ones);
    odd_pair<<<1, 1>>>(ones, wide);
    CHECK(cudaDeviceSynchronize() == cudaErrorMisalignedAddress);
    puts("finished");
}
