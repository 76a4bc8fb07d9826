// Step 26's idea alone: one fixed tree, whatever the block size.
//
// Add products 0 and 1, 2 and 3, and so on, then add those sums in pairs too, up to the root. A
// block sums one whole subtree. The next launch does the same to the blocks' sums, until one is
// left.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"

#include <math.h>

// Two answers have more than one pattern of bits. Make -0 into 0, and every NaN into the same one.
static __device__ float canonical(float sum)
{
    return isnan(sum) ? NAN : sum == 0.0f ? 0.0f : sum;
}

// Each block sums blockDim.x neighbouring terms: products, or with no b the elements of a.
static __global__ void sum_subtrees(const float *a, const float *b, size_t n, float *out)
{
    __shared__ float sums[MAX_BLOCK];
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = i >= n ? 0.0f : b == NULL ? a[i] : __fmul_rn(a[i], b[i]);
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) { // neighbours first
        __syncthreads();                                          // the level before is written
        if (threadIdx.x % (2 * stride) == 0)
            sums[threadIdx.x] += sums[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = canonical(sums[0]);
}

static void launch_dot(struct launch on, const float *a, const float *b, size_t n, float *out)
{
    const size_t tile = on.block;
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
    .title = "The same bits, in several passes",
    .problem = &same_bits_problem,
    .run = run,
    .block = 256,
    .accepts = POWER_OF_TWO_FROM_64,
    .scratch_bytes = scratch_bytes,
};
