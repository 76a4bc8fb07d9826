// Exercise 10: a maximum in a single pass.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the maximum over the warp.
static __device__ float warp_max(float value)
{
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value = fmaxf(value, __shfl_down_sync(ALL_LANES, value, stride));
    return value;
}

// Thread 0 gets the maximum over the block. Two calls need a barrier between them.
static __device__ float block_max(float value)
{
    __shared__ float warp_maxima[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_max(value);
    if (lane == 0)
        warp_maxima[warp] = value;
    __syncthreads(); // every warp's maximum is written before warp 0 reads it
    if (warp == 0)
        value = warp_max(lane < blockDim.x / WARP ? warp_maxima[lane] : -INFINITY);
    return value;
}

// Thread 0 gets the maximum of x[first], x[first + step] and so on, over the whole block.
static __device__ float strided_max(const float *x, size_t count, size_t first, size_t step)
{
    float most = -INFINITY;
    for (size_t i = first; i < count; i += step)
        most = fmaxf(most, x[i]);
    return block_max(most);
}

static __global__ void max_blocks(const float *a, size_t n, float *partials, unsigned *tickets,
                                  float *out)
{
    __shared__ bool is_last;
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    float most = strided_max(a, n, thread, threads);
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = most;
        __threadfence(); // whoever sees our ticket can see our maximum
        is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1; // the last one wraps it to 0
        if (is_last)
            __threadfence(); // we have seen every ticket: now see every maximum
    }
    __syncthreads(); // after this barrier every thread can read is_last and the partial results
    if (!is_last)
        return;
    most = strided_max(partials, gridDim.x, threadIdx.x, blockDim.x);
    if (threadIdx.x == 0)
        *out = most;
}

// As many blocks as the GPU can run at once, unless n needs fewer. Even n = 0 needs one.
static size_t block_count(const struct job *job)
{
    const size_t needed = (job->n + job->block - 1) / job->block;
    const size_t resident = (size_t)job->sms * job->blocks_per_sm;
    return needed == 0 ? 1 : min(needed, resident);
}

extern "C" void run(const struct job *job)
{
    const float *a = (const float *)job->a;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    unsigned *tickets = (unsigned *)job->state;
    max_blocks<<<block_count(job), job->block>>>(a, job->n, partials, tickets, out);
}
