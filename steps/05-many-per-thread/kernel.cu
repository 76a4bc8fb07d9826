// Step 05: many elements per thread.
//
// In step 04 a block loads one pair per thread and spends most of its time in the tree. Now the
// grid is only as large as the GPU can run at once, and each thread strides through the data,
// adding in a register. The tree runs once per block, however large n is.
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
#pragma unroll
    for (unsigned stride = WARP; stride > 0; stride /= 2) {
        if (t < stride)
            slots[t] += slots[t + stride];
        __syncwarp(); // the same within the warp: its lanes do not move in lockstep
    }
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
    __shared__ float slots[MAX_BLOCK];
    slots[threadIdx.x] = thread_dot(a, b, n);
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
    .title = "Many elements per thread",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = POWER_OF_TWO_FROM_64,
    .scratch_bytes = scratch_bytes,
};
