// Online softmax, which step 19 explains: the operator, and its reduction over a row's threads.
#ifndef SUMMARY_CUH
#define SUMMARY_CUH

#include "joins.cuh"

#include <float.h>
#include <math.h>

// exp(x), as the square of 2 ^ (x * log2(e) / 2). The GPU's own instruction for 2 ^ y gives 0 below
// 1e-38, and __expf spends three more to mend that. Squaring mends it with one.
static inline __device__ float fast_exp(float x)
{
    float root = x * 0.72134752f;
#ifdef __NVCC__
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(root));
#else // the simulator has no PTX
    root = exp2f(root);
#endif
    return __fmul_rn(root, root);
}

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
    return {max, fmaf(a.sum, fast_exp(a.max - max), b.sum * fast_exp(b.max - max))};
}

// Every lane gets the result for its group of `lanes` neighbours. With the maximum found first,
// each sum is rescaled only once.
static inline __device__ summary warp_join(summary own, unsigned lanes = WARP)
{
    const float max = warp_max(own.max, lanes);
    return {max, warp_sum(__fmul_rn(own.sum, fast_exp(own.max - max)), lanes)};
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
