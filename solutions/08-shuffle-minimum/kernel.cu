// Exercise 08: a minimum by shuffles, with a partial last warp.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff;
static const float IDENTITY = INFINITY;

// Lane 0 gets the minimum over the warp.
static __device__ float warp_min(float value)
{
    const unsigned lane = threadIdx.x % WARP;
    const unsigned lanes = min(blockDim.x - (threadIdx.x - lane), (unsigned)WARP);
    const unsigned mask = ALL_LANES >> (WARP - lanes); // the lanes that this warp has
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value = fminf(value, __shfl_sync(mask, value, min(lane + stride, lanes - 1)));
    return value;
}

// Thread 0 gets the minimum over the block.
static __device__ float block_min(float value)
{
    __shared__ float warp_mins[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const unsigned warps = (blockDim.x + WARP - 1) / WARP;
    value = warp_min(value);
    if (lane == 0)
        warp_mins[warp] = value;
    __syncthreads(); // every warp's minimum is written before warp 0 reads it
    if (warp == 0)
        value = warp_min(lane < warps ? warp_mins[lane] : IDENTITY);
    return value;
}

// Each block leaves the minimum of its share in out[blockIdx.x].
static __global__ void min_blocks(const float *a, size_t n, float *out)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    float least = IDENTITY;
    for (size_t i = thread; i < n; i += threads)
        least = fminf(least, a[i]);
    least = block_min(least);
    if (threadIdx.x == 0)
        out[blockIdx.x] = least;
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
    const float *a = (const float *)job->a;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        min_blocks<<<blocks, job->block>>>(a, job->n, partials);
    min_blocks<<<1, job->block>>>(partials, blocks, out);
}
