// Step 17: waiting for other blocks. Scale a vector to length 1, in one launch.
//
// Every block needs the finished sum, so a ticket is not enough: all must wait. That is safe only
// if all are running at once. A cooperative launch promises it, or else refuses to start, and so
// may offer a barrier for the whole grid. The baseline has the same two halves as two kernels.
#include "step.h"

#include <cooperative_groups.h>
#include <math.h>

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ float warp_sum(float value)
{
#pragma unroll
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static __device__ float block_sum(float value)
{
    __shared__ float warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : 0.0f);
    return value;
}

// The first half: each block stores the sum of the squares of its share.
static __device__ void store_partial(const float *in, size_t n, float *partials)
{
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    float sum = 0.0f;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads)
        sum += in[i] * in[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// The second half. Every block adds all the partial sums, in the same order, so all get the same
// scale and none has to wait a second time.
static __device__ void scale_share(const float *in, size_t n, const float *partials, float *out)
{
    __shared__ float scale;
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        sum += partials[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        scale = sum == 0.0f ? 0.0f : 1.0f / sqrtf(sum);
    __syncthreads(); // the scale is written before the block reads it

    const size_t threads = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads)
        out[i] = in[i] * scale;
}

static __global__ void normalise(const float *in, size_t n, float *partials, float *out)
{
    store_partial(in, n, partials);
    cooperative_groups::this_grid().sync(); // every partial sum is stored before any is read
    scale_share(in, n, partials, out);
}

// No more blocks than can run at once. Threads are not the only limit: registers and shared memory
// count too, so ask about this kernel.
static size_t block_count(const struct job *job)
{
    int fit = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, normalise, job->block, 0);
    const size_t needed = (job->n + job->block - 1) / job->block;
    const size_t resident = (size_t)job->sms * min((unsigned)fit, job->blocks_per_sm);
    return min(needed, resident);
}

static void run(const struct job *job)
{
    const float *in = (const float *)job->a;
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    size_t n = job->n;
    void *arguments[] = {&in, &n, &partials, &out}; // <<< >>> cannot ask for a cooperative launch
    if (n > 0)
        cudaLaunchCooperativeKernel((void *)normalise, block_count(job), job->block, arguments);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(job) * sizeof(float);
}

extern "C" const struct step THIS_STEP = {
    .title = "Waiting for the whole grid",
    .problem = &normalise_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .cooperative = true,
};
