// Beside step 06: the same sums with cooperative groups.
//
// A tile names the lanes that take part, so there is no mask to get wrong, and cg::reduce writes
// the shuffles.
#include "step.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

enum { MAX_BLOCK = 1024, WARP = 32 };

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static __device__ float block_sum(float value)
{
    __shared__ float warp_sums[MAX_BLOCK / WARP];
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<WARP> warp = cg::tiled_partition<WARP>(block);
    const unsigned lane = warp.thread_rank();
    value = cg::reduce(warp, value, cg::plus<float>());
    if (lane == 0)
        warp_sums[warp.meta_group_rank()] = value;
    block.sync(); // every warp's sum is written before warp 0 reads it
    if (warp.meta_group_rank() == 0)
        value = cg::reduce(warp, lane < warp.meta_group_size() ? warp_sums[lane] : 0.0f,
                           cg::plus<float>());
    return value;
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
    const float sum = block_sum(thread_dot(a, b, n));
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// Runs as one block of MAX_BLOCK threads.
static __global__ void sum_partials(const float *partials, size_t count, float *out)
{
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < count; i += MAX_BLOCK)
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
    .title = "Warp sums by cooperative groups",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};
