// Online softmax, which step 19 explains: the operator, and its reduction over a row's threads.
#ifndef SUMMARY_CUH
#define SUMMARY_CUH

#include "joins.cuh"

#include <float.h>
#include <math.h>

// What the softmax needs to know of some elements: their maximum, and their sum of exp(x - max).
struct summary {
    float max, sum;
};

// The identity. Its max is not -inf, because -inf - (-inf) is NaN.
static inline __device__ summary no_elements(void)
{
    return {-FLT_MAX, 0.0f};
}

// The operator. Each sum is rescaled to the larger maximum.
static inline __device__ summary join(summary a, summary b)
{
    const float max = fmaxf(a.max, b.max);
    return {max, fmaf(a.sum, __expf(a.max - max), b.sum * __expf(b.max - max))};
}

// Every lane gets the result for its group of `lanes` neighbours. With the maximum found first,
// each sum is rescaled only once.
static inline __device__ summary warp_join(summary own, unsigned lanes = WARP)
{
    const float max = warp_max(own.max, lanes);
    return {max, warp_sum(__fmul_rn(own.sum, __expf(own.max - max)), lanes)};
}

// Every thread gets the result for the blockDim.x threads that share its row.
static inline __device__ summary row_join(summary own)
{
    __shared__ summary of_warp[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warps = blockDim.x / WARP;
    own = warp_join(own, blockDim.x);
    if (warps <= 1)
        return own;
    if (lane == 0)
        of_warp[threadIdx.x / WARP] = own;
    __syncthreads(); // every warp's summary is written before any is read
    return warp_join(lane < warps ? of_warp[lane] : no_elements());
}

#endif
