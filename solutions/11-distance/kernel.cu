// Exercise 11: vector loads for a distance.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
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

// How many floats come before the first that starts a float4 in both vectors. All n, if none does.
static __device__ size_t head_length(const float *a, const float *b, size_t n)
{
    const size_t past_a = (uintptr_t)a / sizeof(float) % 4;
    const size_t past_b = (uintptr_t)b / sizeof(float) % 4;
    return past_a == past_b ? min((4 - past_a) % 4, n) : n;
}

// This thread's share of the distance.
static __device__ float thread_distance(const float *a, const float *b, size_t n)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    float sum = 0.0f;
    const size_t head = head_length(a, b, n), vectors = (n - head) / 4;
    for (size_t i = thread; i < head; i += threads)
        sum += fabsf(a[i] - b[i]);
    for (size_t i = thread; i < vectors; i += threads) {
        const float4 x = ((const float4 *)(a + head))[i], y = ((const float4 *)(b + head))[i];
        sum += fabsf(x.x - y.x) + fabsf(x.y - y.y) + fabsf(x.z - y.z) + fabsf(x.w - y.w);
    }
    for (size_t i = head + 4 * vectors + thread; i < n; i += threads)
        sum += fabsf(a[i] - b[i]);
    return sum;
}

static __global__ void distance_blocks(const float *a, const float *b, size_t n, float *partials)
{
    const float sum = block_sum(thread_distance(a, b, n));
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// Runs as one block.
static __global__ void sum_partials(const float *partials, size_t count, float *out)
{
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        sum += partials[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

// As many blocks as the GPU can run at once, unless n needs fewer.
static size_t block_count(const struct job *job)
{
    const size_t needed = (job->n + job->block - 1) / job->block;
    const size_t resident = (size_t)job->sms * job->blocks_per_sm;
    return min(needed, resident);
}

extern "C" void run(const struct job *job)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        distance_blocks<<<blocks, job->block>>>(a, b, job->n, partials);
    sum_partials<<<1, job->block>>>(partials, blocks, out);
}
