// Step 23, second trick: one launch, and no atomic additions.
//
// Only a segment that goes on in the next share has a part to hand over. It goes in one of step
// 09's slots, and the block in which the segment ends collects the parts, in a fixed order.
#include "../shared/launch.cuh"
#include "../shared/slots.cuh"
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

// Adds up the elements from `from` up to `to`, and writes the sums of the segments from `first` up
// to `last`. Segment `last` ends in a later share: what we have of it is posted in `next`.
static __device__ void sum_share(const float *in, size_t from, size_t to, const size_t *offsets,
                                 size_t first, size_t last, float *out, slot *next)
{
    __shared__ __align__(16) float tree[2 * TILE];
    float4 x[LOADS];
    load_tile(x, in + from, to - from);
    start_tree(tree, x);
    finish_tree(tree);
    const size_t origin = from - leaves_before(in + from); // the element of leaf 0
    for (size_t s = first + threadIdx.x; s <= last; s += BLOCK) {
        const size_t begin = offsets[s], end = s < last ? offsets[s + 1] : to;
        const float sum = range_sum(tree, max(begin, from) - origin, end - origin);
        if (s < last)
            out[s] = sum;
        else if (begin < to)
            post(next, sum);
    }
}

// Slot i holds what share i - 1 found of a segment that goes on in share i. Slot 0 is the counter.
static __global__ void __launch_bounds__(BLOCK, 4)
    sum_segments(const float *__restrict__ in, size_t n, const size_t *__restrict__ offsets,
                 size_t segments, float *out, slot *slots)
{
    // Shares go to blocks in the order that they start, so every earlier share is already running.
    const size_t number = start_number((unsigned *)slots);
    const size_t starts_at = number * SHARE, ends_at = min(starts_at + SHARE, n + segments);
    const size_t first = segments_ended(offsets, segments, starts_at), from = starts_at - first;
    const size_t last = segments_ended(offsets, segments, ends_at), to = ends_at - last;
    const size_t offset = offsets[first];
    sum_share(in, from, to, offsets, first, last, out, &slots[number + 1]);

    // If our first segment was cut, and ends here, collect its earlier parts.
    if (from > offset && first != last) {
        const size_t first_cut = (offset + first) / SHARE + 1;
        float earlier = 0.0f;
        for (size_t i = first_cut + threadIdx.x; i <= number; i += BLOCK)
            earlier += take(&slots[i]);
        earlier = block_sum(earlier);
        if (threadIdx.x == 0)
            out[first] += earlier;
    }
}

static void launch_sums(struct launch on, const float *in, size_t n, const size_t *offsets,
                        size_t segments, float *out)
{
    if (segments == 0)
        return;
    const size_t blocks = divide_up(n + segments, SHARE);
    sum_segments<<<blocks, BLOCK, 0, on.stream>>>(in, n, offsets, segments, out, (slot *)on.state);
}

static void run(const struct job *job)
{
    launch_sums(launch_of(job), (const float *)job->a, job->n, (const size_t *)job->b,
                job->segments, (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    return divide_up(job->n + job->segments, SHARE) * sizeof(slot);
}

extern "C" const struct step THIS_STEP = {
    .title = "The merge path, in one launch",
    .problem = &segments_problem,
    .run = run,
    .block = BLOCK,
    .accepts = FIXED_BLOCK,
    .state_bytes = state_bytes,
};
