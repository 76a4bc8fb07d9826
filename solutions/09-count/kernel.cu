// Exercise 09: count with one atomic per block.
// START fails as wrong: WRONG at n = 0
#include "step.h"

static __global__ void count_greater(const float *a, const float *b, size_t n,
                                     unsigned long long *count)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
#ifdef START
    if (i < n && a[i] > b[i])
        atomicAdd(count, 1ull);
#else
    const unsigned long long hits = __syncthreads_count(i < n && a[i] > b[i]);
    if (threadIdx.x == 0)
        atomicAdd(count, hits);
#endif
}

extern "C" void run(const struct job *job)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    unsigned long long *count = (unsigned long long *)job->out;
    const size_t blocks = (job->n + job->block - 1) / job->block;
#ifndef START
    cudaMemsetAsync(count, 0, sizeof *count);
#endif
    if (blocks > 0) // a launch of no blocks is an error
        count_greater<<<blocks, job->block>>>(a, b, job->n, count);
}
