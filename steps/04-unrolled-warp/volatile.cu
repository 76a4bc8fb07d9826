// Beside step 04: the famous volatile last warp. It is a race: do not copy it.
//
// volatile makes each access go to memory, but makes no lane wait for another. A GPU that happens
// to keep the lanes together gets the right answer, but CUDA does not promise that it will.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };

// Adds up one slot for each thread of the block. Thread 0 then finds the sum in slots[0].
static __device__ void block_sum(float *slots)
{
    const unsigned t = threadIdx.x;
    __syncthreads(); // the slots are written before any is read
#pragma unroll
    for (unsigned stride = MAX_BLOCK / 2; stride > WARP; stride /= 2) {
        if (stride >= blockDim.x) // the same for the whole block, so all skip the barrier or none
            continue;
        if (t < stride)
            slots[t] += slots[t + stride];
        __syncthreads(); // one level is done before the next reads it
    }
    if (t >= WARP)
        return;
    volatile float *shared = slots;
#pragma unroll
    for (unsigned stride = WARP; stride > 0; stride /= 2)
        shared[t] = shared[t] + shared[t + stride];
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
    .title = "The volatile last warp, which is a race",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = POWER_OF_TWO_FROM_64,
    .scratch_bytes = scratch_bytes,
};
