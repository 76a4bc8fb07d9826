// Step 25, third trick: fewer launches. One launch goes up two levels, and one comes all the way
// down.
#include "../shared/choose.cuh"
#include "../shared/launch.cuh"
#include "../shared/threshold.cuh"
#include "tree.cuh"

// Each thread of a group gets the maximum of one tile. fmaxf ignores NaN, so that is its identity.
static __device__ float tile_max(const float *x, size_t n, size_t tile)
{
    const size_t first = tile * TILE + threadIdx.x % GROUP;
    float best = NAN;
#pragma unroll
    for (unsigned i = 0; i < TILE; i += GROUP)
        best = fmaxf(best, first + i < n ? x[first + i] : NAN);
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
    .title = "Top-k in few launches",
    .problem = &top_k_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};
