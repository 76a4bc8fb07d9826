// Beside step 03: the strided-index tree, the obvious cure for step 02 that is only half a cure.
//
// It adds the same pairs as step 02, but gives them to the first threads of the block. Whole warps
// drop out, yet the lanes of a warp now use slots that share a bank.
#include "step.h"

enum { MAX_BLOCK = 1024 };

// Adds up one slot for each thread of the block. Thread 0 then finds the sum in slots[0].
static __device__ void block_sum(float *slots)
{
    const unsigned t = threadIdx.x;
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        const unsigned slot = 2 * stride * t;
        if (slot + stride < blockDim.x)
            slots[slot] += slots[slot + stride];
        __syncthreads(); // one level is done before the next reads it
    }
}

static __global__ void dot_blocks(const float *a, const float *b, size_t n, float *partials)
{
    __shared__ float slots[MAX_BLOCK];
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    slots[threadIdx.x] = i < n ? a[i] * b[i] : 0.0f;
    block_sum(slots);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = slots[0];
}

// Runs as one block of MAX_BLOCK threads.
static __global__ void sum_partials(const float *partials, size_t count, float *out)
{
    __shared__ float slots[MAX_BLOCK];
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < count; i += MAX_BLOCK)
        sum += partials[i];
    slots[threadIdx.x] = sum;
    block_sum(slots);
    if (threadIdx.x == 0)
        *out = slots[0];
}

// A thread for each element.
static size_t block_count(const struct job *job)
{
    return (job->n + job->block - 1) / job->block;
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
    .title = "A strided index, and its bank conflicts",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = ANY_BLOCK,
    .scratch_bytes = scratch_bytes,
};
