// Step 25's idea alone. The k largest elements lie in the k tiles with the largest maxima, so find
// those tiles first. That is the same problem again, on an input 32 times shorter.
#include "../shared/entries.cuh"
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"

enum { TILE = WARP, MAX_K = 64 };

// Every lane gets the best of the warp's elements, none of which may be NaN.
static __device__ struct entry warp_best(struct entry best)
{
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2) {
        const struct entry other = {__shfl_xor_sync(ALL_LANES, best.value, stride),
                                    __shfl_xor_sync(ALL_LANES, best.index, stride)};
        if (beats(other, best))
            best = other;
    }
    return best;
}

// A warp finds the maximum of a tile. fmaxf ignores NaN, so that is its identity.
static __global__ void tile_maxima(const float *x, size_t n, float *maxima)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const float best = warp_max(i < n ? x[i] : NAN);
    if (i < n && i % TILE == 0)
        maxima[i / TILE] = best;
}

// One warp finds the k best elements in the k tiles that `indices` names, and writes their indices
// there instead. If x has no more than MAX_K tiles, it reads them all.
static __global__ void down(const float *x, size_t n, unsigned k, size_t *indices, float *values)
{
    struct entry mine[MAX_K]; // this lane's element of each tile
    unsigned count = 0;
    const bool is_top = n <= MAX_K * TILE;
    for (unsigned place = 0; place < (is_top ? MAX_K : k); place++) {
        const size_t tile = is_top ? place : indices[place];
        const size_t i = tile * TILE + threadIdx.x;
        if (tile != SIZE_MAX && i < n)
            mine[count++] = {x[i], i};
    }
    __syncwarp(); // every lane has read the indices before they are replaced

    for (unsigned place = 0; place < k; place++) { // an argmax for each place
        struct entry best = no_entry();
        unsigned at = 0;
        for (unsigned j = 0; j < count; j++)
            if (beats(mine[j], best)) {
                best = mine[j];
                at = j;
            }
        const struct entry winner = warp_best(best);
        if (winner.index != SIZE_MAX && winner.index == best.index)
            mine[at].value = NAN; // so that it does not win again
        if (threadIdx.x == 0) {
            indices[place] = winner.index;
            values[place] = winner.value;
        }
    }
}

// Leaves the k best elements of x in `indices` and `values`. k is from 1 to MAX_K.
static void launch_top_k(struct launch on, const float *x, size_t n, unsigned k, size_t *indices,
                         float *values)
{
    const size_t tiles = divide_up(n, TILE);
    if (tiles > MAX_K) {
        float *const maxima = (float *)on.scratch;
        tile_maxima<<<divide_up(n, on.block), on.block, 0, on.stream>>>(x, n, maxima);
        on.scratch = maxima + tiles;
        launch_top_k(on, maxima, tiles, k, indices, values);
    }
    down<<<1, WARP, 0, on.stream>>>(x, n, k, indices, values);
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
    .title = "Top-k by the maxima of tiles: the idea alone",
    .problem = &top_k_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};
