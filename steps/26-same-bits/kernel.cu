// Step 26: the same bits on any GPU, from any launch. Read passes.cu first: it has the idea alone.
//
// The tree is fixed first: add products 0 and 1, 2 and 3, and so on, then add those sums in pairs
// too, up to the root. The launch decides who does each addition, but never which additions are
// done. The last trick is to need only one launch: each tile's sum goes in one of step 09's slots.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "../shared/slots.cuh"

#include <math.h>

// Two answers have more than one pattern of bits. Make -0 into 0, and every NaN into the same one.
static __device__ float canonical(float sum)
{
    return isnan(sum) ? NAN : sum == 0.0f ? 0.0f : sum;
}

enum { LOADS = 2, BATCH = LOADS * 4 * WARP }; // a warp loads BATCH elements of each vector at once

// Each product is rounded by itself: __fmul_rn is never fused with an addition.
static __device__ float dot4(float4 x, float4 y)
{
    return (__fmul_rn(x.x, y.x) + __fmul_rn(x.y, y.y)) +
           (__fmul_rn(x.z, y.z) + __fmul_rn(x.w, y.w));
}

// Floats i to i + 3, with zeros from n on. WHOLE says that they are aligned, and all before n.
template <bool WHOLE> static __device__ float4 load4(const float *x, size_t i, size_t n)
{
    if (WHOLE)
        return *(const float4 *)(x + i);
    return make_float4(i < n ? x[i] : 0.0f, i + 1 < n ? x[i + 1] : 0.0f,
                       i + 2 < n ? x[i + 2] : 0.0f, i + 3 < n ? x[i + 3] : 0.0f);
}

// Every lane gets the sum of the BATCH products from `first` on.
template <bool WHOLE>
static __device__ float batch_dot(const float *a, const float *b, size_t first, size_t n)
{
    float sums[LOADS];
    for (unsigned k = 0; k < LOADS; k++) {
        const size_t i = first + 4 * (k * WARP + threadIdx.x % WARP);
        sums[k] = dot4(load4<WHOLE>(a, i, n), load4<WHOLE>(b, i, n));
    }
    return warp_sum(sums[0]) + warp_sum(sums[1]);
}

// Every lane gets the sum of its warp's batch. A tile is the subtree that one block sums.
static __device__ float warp_dot(const float *a, const float *b, size_t n, size_t tile)
{
    const size_t first = (tile * blockDim.x + threadIdx.x) / WARP * BATCH;
    const bool aligned = ((uintptr_t)a | (uintptr_t)b) % sizeof(float4) == 0;
    return aligned && first + BATCH <= n ? batch_dot<true>(a, b, first, n)
                                         : batch_dot<false>(a, b, first, n);
}

// Builds the tree from values that arrive one by one, numbered from 0. waiting[k] is a sum of 2^k
// values that waits for its right neighbour. After 1, 2, 4, 8... values, this returns their sum.
static __device__ float add_in_order(float *waiting, unsigned number, float value)
{
    unsigned level = 0;
    for (; number % 2 == 1; number /= 2)
        value = waiting[level++] + value;
    waiting[level] = value;
    return value;
}

// Thread 0 gets the sum over the tiles. Each thread takes a subtree of neighbouring slots.
static __device__ float sum_partials(slot *partials, unsigned tiles)
{
    unsigned per_thread = 1;
    while (per_thread * blockDim.x < tiles)
        per_thread *= 2;
    float waiting[32], sum = 0.0f; // one for each bit of k
#pragma unroll 1
    for (unsigned k = 0; k < per_thread; k++) {
        const unsigned i = threadIdx.x * per_thread + k;
        sum = add_in_order(waiting, k, i < tiles ? take(&partials[i]) : 0.0f);
    }
    return block_sum(sum);
}

static __global__ void __launch_bounds__(MAX_BLOCK) // few enough registers for any block
    sum_subtrees(const float *a, const float *b, size_t n, slot *slots, float *out)
{
    const bool started_last = starts_last(slots);
    float sum = sum_of_warps(warp_dot(a, b, n, blockIdx.x));
    if (gridDim.x > 1) {
        if (threadIdx.x == 0)
            post(&slots[1 + blockIdx.x], sum);
        if (!__syncthreads_or(started_last)) // also the barrier between two sum_of_warps
            return;
        sum = sum_partials(slots + 1, gridDim.x);
    }
    if (threadIdx.x == 0)
        *out = canonical(sum);
}

static size_t tile_count(size_t block, size_t n)
{
    return max(divide_up(n, block / WARP * BATCH), (size_t)1);
}

static void launch_dot(struct launch on, const float *a, const float *b, size_t n, float *out)
{
    sum_subtrees<<<tile_count(on.block, n), on.block, 0, on.stream>>>(a, b, n, (slot *)on.state,
                                                                      out);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_dot(launch_of(job), (const float *)job->a, (const float *)job->b, job->n,
               (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    return (1 + tile_count(job->block, job->n)) * sizeof(slot);
}

extern "C" const struct step THIS_STEP = {
    .title = "The same bits on any GPU",
    .problem = &same_bits_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = POWER_OF_TWO_FROM_64,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_dot_same_bits_bytes(size_t n)
{
    return REDUCE_STATE_BYTES + (1 + tile_count(MAX_BLOCK, n)) * sizeof(slot);
}

cudaError_t reduce_dot_same_bits(const float *a, const float *b, size_t n, float *out,
                                 struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(a, n, out, 1) || !can_map(b, n, out, 1) ||
        !has_room(workspace, reduce_dot_same_bits_bytes(n)))
        return cudaErrorInvalidValue;
    const struct launch on = launch_in(stream, MAX_BLOCK, workspace);
    launch_dot(with_state(on, (1 + tile_count(on.block, n)) * sizeof(slot)), a, b, n, out);
    return cudaGetLastError();
}

#endif
