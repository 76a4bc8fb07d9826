// Exercise 20: reach 90% of the read floor.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32, IN_FLIGHT = 4 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ float warp_sum(float value)
{
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static __device__ float block_sum(float value)
{
    __shared__ float warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : 0.0f);
    return value;
}

static __device__ float square(float x)
{
    return x * x;
}

// This thread's share of the squares.
static __device__ float thread_squares(const float *a, size_t n)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    const size_t head = min((size_t)(4 - (uintptr_t)a / sizeof(float) % 4) % 4, n);
    const size_t vectors = (n - head) / 4, tail = head + 4 * vectors;
    const float4 *a4 = (const float4 *)(a + head);

    float sum = 0.0f;
    for (size_t i = thread; i < vectors; i += IN_FLIGHT * threads) {
        float4 x[IN_FLIGHT] = {};
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++)
            if (i + k * threads < vectors)
                x[k] = a4[i + k * threads];
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++)
            sum += square(x[k].x) + square(x[k].y) + square(x[k].z) + square(x[k].w);
    }
    if (thread < head)
        sum += square(a[thread]);
    if (tail + thread < n)
        sum += square(a[tail + thread]);
    return sum;
}

static __global__ void square_blocks(const float *a, size_t n, float *partials, unsigned *tickets,
                                     float *out)
{
    __shared__ bool is_last;
    float sum = block_sum(thread_squares(a, n));
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence(); // whoever sees our ticket can see our partial sum
        is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1; // the last one wraps it to 0
        if (is_last)
            __threadfence(); // we have seen every ticket: now see every partial sum
    }
    __syncthreads(); // after this barrier every thread can read is_last and the partial results
    if (!is_last)
        return;
    sum = 0.0f;
    for (size_t i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        sum += partials[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

extern "C" void run(const struct job *job)
{
    const size_t needed = job->n / ((size_t)job->block * 4 * IN_FLIGHT) + 1;
    const size_t blocks = min(needed, (size_t)job->sms * job->blocks_per_sm);
    square_blocks<<<blocks, job->block>>>((const float *)job->a, job->n, (float *)job->scratch,
                                          (unsigned *)job->state, (float *)job->out);
}
