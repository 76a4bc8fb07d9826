// Exercise 20: reach 90% of the read floor.
#include "step.h"

enum { MAX_BLOCK = 1024 };

// Adds up one slot for each thread of the block. Thread 0 gets the sum.
static __device__ float block_sum(float *slots)
{
    const unsigned t = threadIdx.x;
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = 1; stride < blockDim.x / 2; stride *= 2) {
        if (t % (2 * stride) == 0)
            slots[t] += slots[t + stride];
        __syncthreads(); // one level is done before the next reads it
    }
    return t == 0 ? slots[0] + slots[blockDim.x / 2] : 0.0f; // the sums of the two halves
}

static __global__ void square_blocks(const float *a, size_t n, float *partials)
{
    __shared__ float slots[MAX_BLOCK];
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    slots[threadIdx.x] = i < n ? a[i] * a[i] : 0.0f;
    const float sum = block_sum(slots);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// Runs as one block.
static __global__ void sum_partials(const float *partials, size_t count, float *out)
{
    __shared__ float slots[MAX_BLOCK];
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        sum += partials[i];
    slots[threadIdx.x] = sum;
    sum = block_sum(slots);
    if (threadIdx.x == 0)
        *out = sum;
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
