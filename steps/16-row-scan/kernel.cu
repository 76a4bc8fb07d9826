// Step 16: prefix sums of each row. out[c] = in[0] + ... + in[c].
//
// A scan is a reduction that keeps every running total. A block takes a row, four values per
// thread. Each thread scans its four in registers, each warp scans its threads' totals, and then
// the warps' totals are scanned. What came before a thread is added to its four. A longer row goes
// in pieces, with a carry.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// x[i] to x[i + 3], with zeros from x[end] on. `aligned` says that x + i may be read as a float4.
static __device__ float4 load4(const float *x, size_t i, size_t end, bool aligned)
{
    if (aligned && i + 4 <= end)
        return *(const float4 *)(x + i);
    return make_float4(i < end ? x[i] : 0.0f, i + 1 < end ? x[i + 1] : 0.0f,
                       i + 2 < end ? x[i + 2] : 0.0f, i + 3 < end ? x[i + 3] : 0.0f);
}

// The reverse: nothing is stored from x[end] on.
static __device__ void store4(float *x, size_t i, size_t end, bool aligned, float4 four)
{
    if (aligned && i + 4 <= end) {
        *(float4 *)(x + i) = four;
        return;
    }
    const float values[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
    for (unsigned k = 0; k < 4; k++)
        if (i + k < end)
            x[i + k] = values[k];
}

// Each lane gets the sum over itself and the lanes below it.
static __device__ float warp_scan(float value)
{
#pragma unroll
    for (unsigned stride = 1; stride < WARP; stride *= 2) {
        const float below = __shfl_up_sync(ALL_LANES, value, stride);
        if (threadIdx.x % WARP >= stride)
            value += below;
    }
    return value;
}

// Each thread gets the sum over the threads before it, and the block's total.
// Two calls need a barrier between them.
static __device__ float sum_before(float value, float *total)
{
    __shared__ float warp_totals[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const float lanes = warp_scan(value);
    if (lane == WARP - 1)
        warp_totals[warp] = lanes;
    __syncthreads(); // every warp's total is written before any is read

    // Every warp scans the totals for itself, which is cheaper than a second barrier.
    const float warps = warp_scan(lane < blockDim.x / WARP ? warp_totals[lane] : 0.0f);
    *total = __shfl_sync(ALL_LANES, warps, WARP - 1);

    // Take the result of the lane below. Subtracting our own value instead could round it away.
    const float lanes_before = __shfl_up_sync(ALL_LANES, lanes, 1);
    const float warps_before = warp > 0 ? __shfl_sync(ALL_LANES, warps, warp - 1) : 0.0f;
    return lane > 0 ? warps_before + lanes_before : warps_before;
}

// A block for each row.
static __global__ void scan_rows(const float *in, size_t cols, float *out)
{
    in += blockIdx.x * cols;
    out += blockIdx.x * cols;
    const bool aligned = ((uintptr_t)in | (uintptr_t)out) % sizeof(float4) == 0;

    float carry = 0.0f;
    for (size_t start = 0; start < cols; start += 4 * blockDim.x) {
        const size_t col = start + 4 * threadIdx.x;
        float4 x = load4(in, col, cols, aligned);
        x.y += x.x;
        x.z += x.y;
        x.w += x.z;

        if (start > 0)
            __syncthreads(); // the last piece's warp totals have been read
        float total;
        const float before = carry + sum_before(x.w, &total);
        store4(out, col, cols, aligned,
               make_float4(before + x.x, before + x.y, before + x.z, before + x.w));
        carry += total;
    }
}

static void run(const struct job *job)
{
    // A short row gets only the warps that it has values for.
    const size_t warps = (job->cols + 4 * WARP - 1) / (4 * WARP);
    const unsigned block = min(warps * WARP, (size_t)job->block);
    if (job->n > 0)
        scan_rows<<<job->rows, block>>>((const float *)job->a, job->cols, (float *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "Prefix sums of each row",
    .problem = &row_scan_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX, // the most blocks that a grid can have
};
