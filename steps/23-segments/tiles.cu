// Step 23, first trick: a whole block takes a share of the path, so that its loads are coalesced.
//
// The block loads its elements as one tile, whatever the segments are, and builds the tile's tree.
// One thread can then add up any segment's part of the tile.
#include "../shared/launch.cuh"
#include "tree.cuh"

enum { SHARE = TILE - LINE }; // moves per block

// How many segments end within the first `moves` moves. Before the move that ends segment s come
// offsets[s + 1] elements, and s other ends.
static __device__ size_t segments_ended(const size_t *offsets, size_t segments, size_t moves)
{
    size_t low = 0, high = segments;
    while (low < high) {
        const size_t s = low + (high - low) / 2;
        if (offsets[s + 1] + s < moves)
            low = s + 1;
        else
            high = s;
    }
    return low;
}

// Several blocks may each have a part of a segment, so they add atomically. A million parts, added
// one after another, would spoil a float, so `sums` are doubles.
static __global__ void sum_segments(const float *in, size_t n, const size_t *offsets,
                                    size_t segments, double *sums)
{
    __shared__ __align__(16) float tree[2 * TILE];
    const size_t starts_at = (size_t)blockIdx.x * SHARE,
                 ends_at = min(starts_at + SHARE, n + segments);
    const size_t first = segments_ended(offsets, segments, starts_at), from = starts_at - first;
    const size_t last = segments_ended(offsets, segments, ends_at), to = ends_at - last;

    float4 x[LOADS];
    load_tile(x, in + from, to - from);
    start_tree(tree, x);
    finish_tree(tree);
    const size_t origin = from - leaves_before(in + from); // the element of leaf 0
    for (size_t s = first + threadIdx.x; s <= last && s < segments; s += BLOCK) {
        const float sum =
            range_sum(tree, max(offsets[s], from) - origin, min(offsets[s + 1], to) - origin);
        atomicAdd(&sums[s], (double)sum);
    }
}

static __global__ void round_sums(const double *sums, size_t segments, float *out)
{
    const size_t s = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (s < segments)
        out[s] = (float)sums[s];
}

static void launch_sums(struct launch on, const float *in, size_t n, const size_t *offsets,
                        size_t segments, float *out)
{
    if (segments == 0)
        return;
    const size_t blocks = divide_up(n + segments, SHARE);
    double *const sums = (double *)on.scratch;
    cudaMemsetAsync(sums, 0, segments * sizeof *sums, on.stream);
    sum_segments<<<blocks, on.block, 0, on.stream>>>(in, n, offsets, segments, sums);
    round_sums<<<divide_up(segments, on.block), on.block, 0, on.stream>>>(sums, segments, out);
}

static void run(const struct job *job)
{
    launch_sums(launch_of(job), (const float *)job->a, job->n, (const size_t *)job->b,
                job->segments, (float *)job->out);
}

static size_t scratch_bytes(const struct job *job)
{
    return job->segments * sizeof(double);
}

extern "C" const struct step THIS_STEP = {
    .title = "The merge path, with a share for each block",
    .problem = &segments_problem,
    .run = run,
    .block = BLOCK,
    .accepts = FIXED_BLOCK,
    .scratch_bytes = scratch_bytes,
    .bits_may_vary = true,
};
