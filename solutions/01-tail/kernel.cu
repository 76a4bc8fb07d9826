// Exercise 01: repair the tail of a sum of squares.
#include "step.h"

enum { MAX_BLOCK = 1024 };

// Adds up one slot for each thread of the block. Thread 0 then finds the sum in slots[0].
static __device__ void block_sum(float *slots)
{
    const unsigned t = threadIdx.x;
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        if (t % (2 * stride) == 0 && t + stride < blockDim.x)
            slots[t] += slots[t + stride];
        __syncthreads(); // one level is done before the next reads it
    }
}

static __global__ void square_blocks(const float *a, size_t n, float *partials)
{
    __shared__ float slots[MAX_BLOCK];
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    slots[threadIdx.x] = i < n ? a[i] * a[i] : 0.0f;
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

extern "C" void run(const struct job *job)
{
    const float *a = (const float *)job->a;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    const size_t blocks = (job->n + job->block - 1) / job->block;
    if (blocks > 0) // a launch of no blocks is an error
        square_blocks<<<blocks, job->block>>>(a, job->n, partials);
    sum_partials<<<1, job->block>>>(partials, blocks, out);
}
