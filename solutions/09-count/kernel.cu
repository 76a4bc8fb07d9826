// Exercise 09: count with one atomic per block.
#include "step.h"

static __global__ void count_greater(const float *a, const float *b, size_t n,
                                     unsigned long long *count)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned long long hits = __syncthreads_count(i < n && a[i] > b[i]);
    if (threadIdx.x == 0)
        atomicAdd(count, hits);
}

extern "C" void run(const struct job *job)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    unsigned long long *count = (unsigned long long *)job->out;
    const size_t blocks = (job->n + job->block - 1) / job->block;
    cudaMemsetAsync(count, 0, sizeof *count);
    if (blocks > 0) // a launch of no blocks is an error
        count_greater<<<blocks, job->block>>>(a, b, job->n, count);
}
