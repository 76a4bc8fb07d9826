// Step 25, second trick: start from a threshold, so that one round of counting is enough.
#include "../shared/choose.cuh"
#include "../shared/launch.cuh"
#include "../shared/threshold.cuh"

// A warp finds the maximum of a tile. fmaxf ignores NaN, so that is its identity.
static __global__ void tile_maxima(const float *x, size_t n, float *maxima)
{
    const size_t tile = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    float best = NAN;
    for (size_t i = tile * TILE + threadIdx.x % WARP; i < min((tile + 1) * TILE, n); i += WARP)
        best = fmaxf(best, x[i]);
    best = warp_max(best);
    if (threadIdx.x % WARP == 0 && tile * TILE < n)
        maxima[tile] = best;
}

// One block finds the k best elements in the k tiles that `indices` names, and writes their indices
// there instead. If x has no more than MAX_K tiles, it reads them all.
static __global__ void __launch_bounds__(CHOOSERS, 1)
    down(const float *x, size_t n, unsigned k, size_t *indices, float *values)
{
    __shared__ struct entry winners[MAX_K];
    const unsigned t = threadIdx.x;
    if (t < MAX_K)
        winners[t].index = n <= MAX_K * TILE ? t : t < k ? indices[t] : SIZE_MAX;
    __syncthreads(); // the winners are written before they are read

    struct entry mine[PER_THREAD];
    load_tiles(mine, x, n, winners);
    choose(mine, k, first_threshold(mine, k), winners);
    if (t < k) {
        indices[t] = winners[t].index;
        values[t] = winners[t].value;
    }
}

// Leaves the k best elements of x in `indices` and `values`. k is from 1 to MAX_K.
static void launch_top_k(struct launch on, const float *x, size_t n, unsigned k, size_t *indices,
                         float *values)
{
    const size_t tiles = divide_up(n, TILE);
    if (tiles > MAX_K) {
        float *const maxima = (float *)on.scratch;
        tile_maxima<<<divide_up(tiles * WARP, on.block), on.block, 0, on.stream>>>(x, n, maxima);
        on.scratch = maxima + tiles;
        launch_top_k(on, maxima, tiles, k, indices, values);
    }
    down<<<1, CHOOSERS, 0, on.stream>>>(x, n, k, indices, values);
}

static void run(const struct job *job)
{
    size_t *const indices = (size_t *)job->out;
    launch_top_k(launch_of(job), (const float *)job->a, job->n, job->k, indices,
                 (float *)(indices + job->k));
}

// Each level is less than half as long as the one below.
static size_t scratch_bytes(const struct job *job)
{
    return 2 * divide_up(job->n, TILE) * sizeof(float);
}

extern "C" const struct step THIS_STEP = {
    .title = "Top-k with a threshold",
    .problem = &top_k_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};
