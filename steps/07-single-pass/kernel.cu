// Step 07: a single pass.
//
// Step 06 launches a second kernel only to learn that every block has finished. Now each block
// takes a ticket when it is done, and the one that gets the last ticket adds the partial sums.
// No block waits for another.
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

// Every thread of one block calls this.
static __device__ void sum_partials(const float *partials, float *out)
{
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        sum += partials[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

static __global__ void dot_blocks(const float *a, const float *b, size_t n, float *partials,
                                  unsigned *tickets, float *out)
{
    __shared__ bool is_last;
    const float sum = block_sum(thread_dot(a, b, n));
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence(); // a block that sees our ticket can see our partial sum
        is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1; // the last one wraps it to 0
        if (is_last)
            __threadfence(); // our reads of the partial sums come after the last ticket
    }
    __syncthreads(); // after this barrier every thread can read is_last and the partial sums
    if (is_last)
        sum_partials(partials, out);
}

// As many blocks as the GPU can run at once, unless n needs fewer. Even n = 0 needs one.
static size_t block_count(const struct job *job)
{
    const size_t needed = (job->n + job->block - 1) / job->block;
    const size_t resident = (size_t)job->sms * job->blocks_per_sm;
    return needed == 0 ? 1 : min(needed, resident);
}

static void run(const struct job *job)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    unsigned *tickets = (unsigned *)job->state;
    dot_blocks<<<block_count(job), job->block>>>(a, b, job->n, partials, tickets, out);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(job) * sizeof(float);
}

static size_t state_bytes(const struct job *)
{
    return sizeof(unsigned);
}

extern "C" const struct step THIS_STEP = {
    .title = "A single pass",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .state_bytes = state_bytes,
};
