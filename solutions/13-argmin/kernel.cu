// Exercise 13: argmin with ties.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

struct candidate {
    float value;
    long long index;
};

static __device__ candidate nobody(void)
{
    return {INFINITY, -1};
}

static __device__ candidate better(candidate x, candidate y)
{
    if (x.value == y.value)
        return y.index > x.index ? y : x;
    return y.value < x.value ? y : x;
}

// Lane 0 gets the best candidate of the warp.
static __device__ candidate warp_reduce(candidate x)
{
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2) {
        const candidate other = {__shfl_down_sync(ALL_LANES, x.value, stride),
                                 __shfl_down_sync(ALL_LANES, x.index, stride)};
        x = better(x, other);
    }
    return x;
}

// Thread 0 gets the best candidate of the block.
static __device__ candidate block_reduce(candidate x)
{
    __shared__ candidate of_warp[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    x = warp_reduce(x);
    if (lane == 0)
        of_warp[warp] = x;
    __syncthreads(); // every warp's result is written before warp 0 reads it
    if (warp == 0)
        x = warp_reduce(lane < blockDim.x / WARP ? of_warp[lane] : nobody());
    return x;
}

static __global__ void argmin_blocks(const float *a, size_t n, candidate *partials)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    candidate best = nobody();
    for (size_t i = thread; i < n; i += threads)
        best = better(best, {a[i], (long long)i});
    best = block_reduce(best);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = best;
}

// Runs as one block.
static __global__ void argmin_partials(const candidate *partials, size_t count, long long *out)
{
    candidate best = nobody();
    for (size_t i = threadIdx.x; i < count; i += blockDim.x)
        best = better(best, partials[i]);
    best = block_reduce(best);
    if (threadIdx.x == 0)
        *out = best.index;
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
    candidate *partials = (candidate *)job->scratch;
    long long *out = (long long *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        argmin_blocks<<<blocks, job->block>>>(a, job->n, partials);
    argmin_partials<<<1, job->block>>>(partials, blocks, out);
}
