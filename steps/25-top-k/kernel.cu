// Step 25: top-k. Which are the k largest elements, and where are they? k is at most 64.
//
// Cut the input into tiles. The k largest elements lie in the k tiles with the largest maxima. So
// the whole GPU goes up a tree: it finds the tiles' maxima, then the maxima of tiles of those, and
// so on. One block then comes down, and reads at most 64 tiles at each level. tiles.cu shows that
// idea alone. The last trick is wide loads on the way up.
//
// The rules are step 11's. Of equal elements the first wins, and +0 equals -0. NaN never wins. If
// fewer than k elements do, the remaining places hold SIZE_MAX and minus infinity.
#include "../shared/choose.cuh"
#include "../shared/launch.cuh"
#include "../shared/threshold.cuh"
#include "tree.cuh"

enum { BLOCK = 512 };

// Each thread of a group gets the maximum of one tile. fmaxf ignores NaN, so that is its identity.
static __device__ float tile_max(const float *x, size_t n, size_t tile)
{
    const size_t start = tile * TILE;
    const unsigned lane = threadIdx.x % GROUP;
    float best = NAN;
    if (start + TILE <= n && (uintptr_t)x % sizeof(float4) == 0) {
#pragma unroll
        for (unsigned i = 0; i < TILE / 4; i += GROUP) {
            // __ldcs tells the cache to drop these lines first, and so to keep the maxima.
            const float4 four = __ldcs((const float4 *)&x[start] + i + lane);
            best = fmaxf(best, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
        }
    } else {
#pragma unroll
        for (unsigned i = 0; i < TILE; i += GROUP)
            best = fmaxf(best, start + i + lane < n ? x[start + i + lane] : NAN);
    }
    return warp_max(best, GROUP);
}

// A block makes a whole tile of maxima, so it can take their maximum too: two levels per launch.
static __global__ void up(const float *x, size_t n, float *maxima, float *above)
{
    __shared__ float bests[TILE];
    const size_t first = (size_t)blockIdx.x * TILE;
    for (unsigned i = threadIdx.x / GROUP; i < TILE; i += blockDim.x / GROUP) {
        const float best = tile_max(x, n, first + i);
        if (threadIdx.x % GROUP == 0)
            bests[i] = best;
    }
    __syncthreads(); // the maxima are written before warp 0 reads them
    if (threadIdx.x >= WARP)
        return;
    float best = NAN;
    for (unsigned i = threadIdx.x; i < TILE; i += WARP) {
        maxima[first + i] = bests[i];
        best = fmaxf(best, bests[i]);
    }
    best = warp_max(best);
    if (threadIdx.x == 0)
        above[blockIdx.x] = best;
}

// The winners of each level are the tiles to read in the level below.
static __global__ void __launch_bounds__(CHOOSERS, 1)
    down(const struct tree tree, unsigned k, size_t *indices, float *values)
{
    __shared__ struct entry winners[MAX_K];
    const unsigned t = threadIdx.x;
    if (t < MAX_K)
        winners[t].index = t; // at the top, every tile is read
    __syncthreads();          // the winners are written before they are read

    for (unsigned level = tree.top + 1; level-- > 0;) {
        struct entry mine[PER_THREAD];
        load_tiles(mine, tree.values[level], tree.length[level], winners);
        choose(mine, k, first_threshold(mine, k), winners);
    }
    if (t < k) {
        indices[t] = winners[t].index;
        values[t] = winners[t].value;
    }
}

// Leaves the k best elements of x in `indices` and `values`. k is from 1 to MAX_K.
static void launch_top_k(struct launch on, const float *x, size_t n, unsigned k, size_t *indices,
                         float *values)
{
    struct tree tree = {{x}, {n}, 0};
    for (float *maxima = (float *)on.scratch; n > MAX_K * TILE; n = divide_up(n, TILE)) {
        const size_t blocks = divide_up(n, TILE * TILE);
        float *const above = maxima + blocks * TILE;
        if (tree.top % 2 == 0) // else the last launch has made this level already
            up<<<blocks, on.block, 0, on.stream>>>(tree.values[tree.top], n, maxima, above);
        tree.values[++tree.top] = maxima;
        tree.length[tree.top] = divide_up(n, TILE);
        maxima = above;
    }
    down<<<1, CHOOSERS, 0, on.stream>>>(tree, k, indices, values);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    size_t *const indices = (size_t *)job->out;
    launch_top_k(launch_of(job), (const float *)job->a, job->n, job->k, indices,
                 (float *)(indices + job->k));
}

static size_t scratch_bytes(const struct job *job)
{
    return maxima_bytes(job->n);
}

extern "C" const struct step THIS_STEP = {
    .title = "The k largest",
    .problem = &top_k_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};

#else // the library

size_t reduce_top_k_bytes(size_t n)
{
    return reduce_argmax_bytes(n) + maxima_bytes(n);
}

cudaError_t reduce_top_k(const float *in, size_t n, unsigned k, size_t *indices, float *values,
                         struct reduce_workspace workspace, cudaStream_t stream)
{
    if (k < 1 || k > MAX_K || !can_map(in, n, indices, k) || !can_map(in, n, values, k) ||
        !are_apart(indices, k, values, k) || !has_room(workspace, reduce_top_k_bytes(n)))
        return cudaErrorInvalidValue;
    if (k == 1) // step 11 needs only one launch
        return reduce_argmax(in, n, indices, values, workspace, stream);
    launch_top_k(launch_in(stream, BLOCK, workspace), in, n, k, indices, values);
    return cudaGetLastError();
}

#endif
