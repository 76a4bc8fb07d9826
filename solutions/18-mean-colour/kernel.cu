// Exercise 18: the mean colour of an RGB image.
#include "step.h"

enum { MAX_BLOCK = 1024, CHANNELS = 3 };
typedef unsigned long long total;

static __global__ void add_channels(const unsigned char *a, size_t pixels, total *sums)
{
    const unsigned t = threadIdx.x;
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    __shared__ total slots[CHANNELS][MAX_BLOCK];
    total sum[CHANNELS] = {};
    for (size_t pixel = thread; pixel < pixels; pixel += threads)
        for (unsigned c = 0; c < CHANNELS; c++)
            sum[c] += a[pixel * CHANNELS + c];
    for (unsigned c = 0; c < CHANNELS; c++)
        slots[c][t] = sum[c];
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            for (unsigned c = 0; c < CHANNELS; c++)
                slots[c][t] += slots[c][t + stride];
        __syncthreads(); // one level is done before the next reads it
    }
    if (t < CHANNELS)
        atomicAdd(&sums[t], slots[t][0]);
}

// A thread for each channel.
static __global__ void divide(const total *sums, size_t pixels, float *out)
{
    out[threadIdx.x] = pixels > 0 ? (float)((double)sums[threadIdx.x] / (double)pixels) : 0.0f;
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
    const unsigned char *a = (const unsigned char *)job->a;
    total *sums = (total *)job->scratch;
    const size_t blocks = block_count(job);
    cudaMemsetAsync(sums, 0, CHANNELS * sizeof *sums);
    if (blocks > 0) // a launch of no blocks is an error
        add_channels<<<blocks, job->block>>>(a, job->n, sums);
    divide<<<1, CHANNELS>>>(sums, job->n, (float *)job->out);
}
