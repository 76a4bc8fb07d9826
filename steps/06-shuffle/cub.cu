// Beside step 06: the same sums with CUB.
//
// cub::BlockReduce takes the place of warp_sum and block_sum. It must know the block size when it
// is compiled.
#include "step.h"

#pragma GCC diagnostic ignored "-Wshadow" // CUDA 12.0's CUB would trigger this warning
#include <cub/block/block_reduce.cuh>

enum { BLOCK = 256, MAX_BLOCK = 1024 };

// Thread 0 gets the sum over a block of exactly THREADS. Two calls need a barrier between them.
template <int THREADS> static __device__ float block_sum(float value)
{
    using block_reduce = cub::BlockReduce<float, THREADS>;
    __shared__ typename block_reduce::TempStorage storage;
    return block_reduce(storage).Sum(value);
}

// This thread's share of the products. Neighbouring threads read neighbouring elements.
static __device__ float thread_dot(const float *a, const float *b, size_t n)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    float sum = 0.0f;
    for (size_t i = thread; i < n; i += threads)
        sum += a[i] * b[i];
    return sum;
}

static __global__ void dot_blocks(const float *a, const float *b, size_t n, float *partials)
{
    const float sum = block_sum<BLOCK>(thread_dot(a, b, n));
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// Runs as one block of MAX_BLOCK threads.
static __global__ void sum_partials(const float *partials, size_t count, float *out)
{
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < count; i += MAX_BLOCK)
        sum += partials[i];
    sum = block_sum<MAX_BLOCK>(sum);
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

static void run(const struct job *job)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        dot_blocks<<<blocks, job->block>>>(a, b, job->n, partials);
    sum_partials<<<1, MAX_BLOCK>>>(partials, blocks, out);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(job) * sizeof(float);
}

extern "C" const struct step THIS_STEP = {
    .title = "Block sums by CUB",
    .problem = &dot_problem,
    .run = run,
    .block = BLOCK,
    .accepts = FIXED_BLOCK,
    .scratch_bytes = scratch_bytes,
};
