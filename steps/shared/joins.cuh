// Sums over a warp and over a block, as steps 06, 16 and 19 explain them. Blocks are whole warps.
#ifndef JOINS_CUH
#define JOINS_CUH

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff;

// Every lane gets the sum over its group of `lanes` neighbours: a power of two, or the whole warp.
// The stride grows, so neighbours are added first.
static inline __device__ float warp_sum(float value, unsigned lanes = WARP)
{
#pragma unroll
    for (unsigned stride = 1; stride < WARP; stride *= 2) {
        const float other = __shfl_xor_sync(ALL_LANES, value, stride);
        value = stride < lanes ? value + other : value;
    }
    return value;
}

// The same for the maximum, which ignores NaN.
static inline __device__ float warp_max(float value, unsigned lanes = WARP)
{
#pragma unroll
    for (unsigned stride = 1; stride < WARP; stride *= 2) {
        const float other = __shfl_xor_sync(ALL_LANES, value, stride);
        value = stride < lanes ? fmaxf(value, other) : value;
    }
    return value;
}

// Thread 0 gets the sum of the values in the warps' first lanes. Two calls need a barrier between.
static inline __device__ float sum_of_warps(float value)
{
    __shared__ float warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : 0.0f);
    return value;
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static inline __device__ float block_sum(float value)
{
    return sum_of_warps(warp_sum(value));
}

// Every thread gets the sum over the blockDim.x threads that share its row. They are a part of a
// warp, a warp, or the whole block: at least LANES. Two calls need a barrier between them.
template <unsigned LANES = 1> static __device__ float row_sum(float value)
{
    __shared__ float warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warps = blockDim.x / WARP;
    value = warp_sum(value, LANES == WARP ? WARP : blockDim.x);
    if (warps <= 1)
        return value;
    if (lane == 0)
        warp_sums[threadIdx.x / WARP] = value;
    __syncthreads(); // every warp's sum is written before any is read
    return warp_sum(lane < warps ? warp_sums[lane] : 0.0f);
}

// Each lane gets the sum over itself and the lanes below it, but no more than `reach` of those.
static inline __device__ float warp_scan(float value, unsigned reach = WARP)
{
    reach = min(reach, threadIdx.x % WARP);
#pragma unroll
    for (unsigned stride = 1; stride < WARP; stride *= 2) {
        const float below = __shfl_up_sync(ALL_LANES, value, stride);
        if (reach >= stride)
            value += below;
    }
    return value;
}

// Each thread gets the sum over the threads before it. Two calls need a barrier between them.
static inline __device__ float sum_before(float value)
{
    __shared__ float warp_totals[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const float lanes = warp_scan(value);
    if (lane == WARP - 1)
        warp_totals[warp] = lanes;
    __syncthreads(); // every warp's total is written before any is read

    const float warps_before = warp_sum(lane < warp ? warp_totals[lane] : 0.0f);
    const float lanes_before = __shfl_up_sync(ALL_LANES, lanes, 1);
    return lane > 0 ? warps_before + lanes_before : warps_before;
}

#endif
