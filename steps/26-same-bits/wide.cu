// Step 26, first trick: the same tree, from wide loads and shuffles.
//
// Four neighbouring products are a subtree, and so are the float4s of a warp. warp_sum and
// sum_of_warps add neighbours first, so they do the tree's own additions.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"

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

// Every lane gets the sum of the BATCH products from `first` on. With no b, it adds up a.
template <bool WHOLE>
static __device__ float batch_dot(const float *a, const float *b, size_t first, size_t n)
{
    float sums[LOADS];
    for (unsigned k = 0; k < LOADS; k++) {
        const size_t i = first + 4 * (k * WARP + threadIdx.x % WARP);
        sums[k] =
            dot4(load4<WHOLE>(a, i, n), b != NULL ? load4<WHOLE>(b, i, n) : float4{1, 1, 1, 1});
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

static __global__ void __launch_bounds__(MAX_BLOCK) // few enough registers for any block
    sum_subtrees(const float *a, const float *b, size_t n, float *out)
{
    const float sum = sum_of_warps(warp_dot(a, b, n, blockIdx.x));
    if (threadIdx.x == 0)
        out[blockIdx.x] = canonical(sum);
}

static void launch_dot(struct launch on, const float *a, const float *b, size_t n, float *out)
{
    const size_t tile = on.block / WARP * BATCH;
    float *sums = (float *)on.scratch;
    while (n > tile) {
        const size_t blocks = divide_up(n, tile);
        sum_subtrees<<<blocks, on.block, 0, on.stream>>>(a, b, n, sums);
        a = sums; // the next pass reads these sums, and writes its own after them
        b = NULL;
        n = blocks;
        sums += blocks;
    }
    sum_subtrees<<<1, on.block, 0, on.stream>>>(a, b, n, out);
}

static void run(const struct job *job)
{
    launch_dot(launch_of(job), (const float *)job->a, (const float *)job->b, job->n,
               (float *)job->out);
}

// Each pass writes at most half as many sums as it reads.
static size_t scratch_bytes(const struct job *job)
{
    return 2 * (job->n / job->block + 1) * sizeof(float);
}

extern "C" const struct step THIS_STEP = {
    .title = "The same bits, from wide loads",
    .problem = &same_bits_problem,
    .run = run,
    .block = 256,
    .accepts = POWER_OF_TWO_FROM_64,
    .scratch_bytes = scratch_bytes,
};
