// Exercise 12: an integer sum without overflow.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ long long warp_sum(long long value)
{
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static __device__ long long block_sum(long long value)
{
    __shared__ long long warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : 0);
    return value;
}

static __global__ void sum_blocks(const int *a, size_t n, long long *partials)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    long long sum = 0;
    for (size_t i = thread; i < n; i += threads)
        sum += a[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// Runs as one block.
static __global__ void sum_partials(const long long *partials, size_t count, long long *out)
{
    long long sum = 0;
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
    const int *a = (const int *)job->a;
    long long *partials = (long long *)job->scratch;
    long long *out = (long long *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        sum_blocks<<<blocks, job->block>>>(a, job->n, partials);
    sum_partials<<<1, job->block>>>(partials, blocks, out);
}
