// Beside step 07: the final sum with atomicAdd.
//
// Each block adds its sum to the answer. It is simpler than a ticket, but the answer must be zeroed
// first, and its last bits depend on the order in which the blocks happen to finish.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ float warp_sum(float value)
{
#pragma unroll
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

static __global__ void dot_blocks(const float *a, const float *b, size_t n, float *out)
{
    const float sum = block_sum(thread_dot(a, b, n));
    if (threadIdx.x == 0)
        atomicAdd(out, sum);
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
    float *out = (float *)job->out;
    const size_t blocks = block_count(job);
    cudaMemsetAsync(out, 0, sizeof(float));
    if (blocks > 0) // a launch of no blocks is an error
        dot_blocks<<<blocks, job->block>>>(a, b, job->n, out);
}

extern "C" const struct step THIS_STEP = {
    .title = "The final sum with atomicAdd",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .bits_may_vary = true,
};
