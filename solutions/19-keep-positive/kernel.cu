// Exercise 19: keep the positive elements of each row.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// How many threads before this one pass true. Every thread also gets the block's count in *all.
static __device__ unsigned block_rank(bool keep, unsigned *all)
{
    __shared__ unsigned of_warp[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const unsigned votes = __ballot_sync(ALL_LANES, keep);
    if (lane == 0)
        of_warp[warp] = __popc(votes);
    __syncthreads(); // every warp's count is written before any is read
    unsigned rank = __popc(votes & ((1u << lane) - 1));
    for (unsigned before = 0; before < warp; before++)
        rank += of_warp[before];
    *all = __syncthreads_count(keep); // all have read them before the next call writes
    return rank;
}

// The whole of one block calls this.
static __device__ void keep_positive(const float *x, size_t cols, float *y)
{
    size_t kept = 0;
    for (size_t first = 0; first < cols; first += blockDim.x) {
        const size_t i = first + threadIdx.x;
        const float value = i < cols ? x[i] : 0.0f;
        unsigned count;
        const unsigned rank = block_rank(value > 0.0f, &count);
        if (value > 0.0f)
            y[kept + rank] = value;
        kept += count;
    }
    for (size_t i = kept + threadIdx.x; i < cols; i += blockDim.x)
        y[i] = 0.0f;
}

static __global__ void keep_rows(const float *a, size_t rows, size_t cols, float *out)
{
    for (size_t row = blockIdx.x; row < rows; row += gridDim.x)
        keep_positive(a + row * cols, cols, out + row * cols);
}

extern "C" void run(const struct job *job)
{
    const size_t blocks = min(job->rows, (size_t)job->sms * job->blocks_per_sm);
    if (blocks > 0) // a launch of no blocks is an error
        keep_rows<<<blocks, job->block>>>((const float *)job->a, job->rows, job->cols,
                                          (float *)job->out);
}
