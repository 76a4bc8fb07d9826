// Exercise 16: the softmax of each row.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

enum operation { SUM, MAX };

static __device__ float combine(operation op, float x, float y)
{
    return op == SUM ? x + y : fmaxf(x, y);
}

// Every thread gets the sum or the maximum over the block.
static __device__ float block_all(operation op, float value)
{
    __shared__ float of_warp[MAX_BLOCK / WARP];
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value = combine(op, value, __shfl_down_sync(ALL_LANES, value, stride));
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads(); // every warp's result is written before any is read
    value = of_warp[0];
    for (unsigned warp = 1; warp < blockDim.x / WARP; warp++)
        value = combine(op, value, of_warp[warp]);
    __syncthreads(); // all have read them before the next call writes
    return value;
}

// The whole of one block calls this.
static __device__ void softmax(const float *x, size_t cols, float *y)
{
    float most = -INFINITY, sum = 0.0f;
    for (size_t i = threadIdx.x; i < cols; i += blockDim.x)
        most = fmaxf(most, x[i]);
    most = block_all(MAX, most);
    for (size_t i = threadIdx.x; i < cols; i += blockDim.x)
        sum += expf(x[i] - most);
    sum = block_all(SUM, sum);
    for (size_t i = threadIdx.x; i < cols; i += blockDim.x)
        y[i] = expf(x[i] - most) / sum;
}

static __global__ void softmax_rows(const float *a, size_t rows, size_t cols, float *out)
{
    for (size_t row = blockIdx.x; row < rows; row += gridDim.x)
        softmax(a + row * cols, cols, out + row * cols);
}

extern "C" void run(const struct job *job)
{
    const size_t blocks = min(job->rows, (size_t)job->sms * job->blocks_per_sm);
    if (blocks > 0) // a launch of no blocks is an error
        softmax_rows<<<blocks, job->block>>>((const float *)job->a, job->rows, job->cols,
                                             (float *)job->out);
}
