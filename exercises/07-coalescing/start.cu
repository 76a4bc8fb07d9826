// Exercise 07: turn chunks into a coalesced grid-stride loop.
#include "step.h"

enum { MAX_BLOCK = 1024 };

// Adds up one slot for each thread of the block. Thread 0 then finds the sum in slots[0].
static __device__ void block_sum(float *slots)
{
    const unsigned t = threadIdx.x;
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            slots[t] += slots[t + stride];
        __syncthreads(); // one level is done before the next reads it
    }
}

// This thread's share of the sum.
static __device__ float thread_sum(const float *a, size_t n)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    float sum = 0.0f;
    const size_t chunk = n / threads;
    for (size_t i = thread * chunk; i < (thread + 1) * chunk; i++)
        sum += a[i];
    return sum;
}

static __global__ void sum_blocks(const float *a, size_t n, float *partials)
{
    __shared__ float slots[MAX_BLOCK];
    slots[threadIdx.x] = thread_sum(a, n);
    block_sum(slots);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = slots[0];
}

// Runs as one block.
static __global__ void sum_partials(const float *partials, size_t count, float *out)
{
    __shared__ float slots[MAX_BLOCK];
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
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

extern "C" void run(const struct job *job)
{
    const float *a = (const float *)job->a;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        sum_blocks<<<blocks, job->block>>>(a, job->n, partials);
    sum_partials<<<1, job->block>>>(partials, blocks, out);
}
