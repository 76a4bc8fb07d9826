// Step 23, third trick: only as many blocks as the GPU can run at once, each with a long share.
//
// There are then a few hundred searches and cuts, whatever n is. A block goes through its share a
// tile at a time, and loads the next tile while it works on this one.
#include "../shared/launch.cuh"
#include "../shared/slots.cuh"
#include "tree.cuh"

enum { END_MOVES = 6 }; // the end of a segment takes about as long as this many elements
enum { SHORT = 1024 };  // no segment is cut within this many elements of its start

// How far along the path segment s starts. `offset` is offsets[s].
static __host__ __device__ size_t distance(size_t s, size_t offset)
{
    return offset + END_MOVES * s;
}

// How many segments' ends begin within the first `moves` moves.
static __device__ size_t segments_ended(const size_t *offsets, size_t segments, size_t moves)
{
    size_t low = 0, high = segments;
    while (low < high) {
        const size_t s = low + (high - low) / 2;
        if (distance(s, offsets[s + 1]) < moves)
            low = s + 1;
        else
            high = s;
    }
    return low;
}

// The element at which the path is cut, for a distance that lies in segment s or just before it.
static __device__ size_t cut(size_t at, size_t s, size_t offset)
{
    return at > distance(s, offset) + SHORT ? at - END_MOVES * s : offset;
}

// Adds up the elements from `from` up to `to`, and writes the sums of the segments from `first` up
// to `last`. Segment `last` ends in a later share: what we have of it is posted in `next`.
static __device__ void sum_share(const float *in, size_t from, size_t to, const size_t *offsets,
                                 size_t first, size_t last, float *out, slot *next)
{
    __shared__ __align__(16) float tree[2 * TILE];
    float4 x[LOADS];
    load_tile(x, in + from, to - from);
    size_t s = first + threadIdx.x; // the threads take the segments in turn
    size_t begin = s <= last ? offsets[s] : SIZE_MAX, end = s < last ? offsets[s + 1] : SIZE_MAX;
    float sum = 0.0f;
    do {
        const size_t origin = from - leaves_before(in + from); // the element of leaf 0
        const size_t stop = min(origin + TILE, to);
        start_tree(tree, x);
        load_tile(x, in + stop, to - stop); // the next tile loads while we work on this one
        finish_tree(tree);
        while (begin <= stop) {
            sum += range_sum(tree, max(begin, from) - origin, min(end, stop) - origin);
            if (end > stop)
                break; // the segment goes on in the next tile
            out[s] = sum;
            sum = 0.0f;
            s += BLOCK;
            begin = s <= last ? offsets[s] : SIZE_MAX;
            end = s < last ? offsets[s + 1] : SIZE_MAX;
        }
        __syncthreads(); // the tree has been read
        from = stop;
    } while (from < to);
    if (s == last && begin < to)
        post(next, sum);
}

// Slot i holds what share i - 1 found of a segment that goes on in share i. Slot 0 is the counter.
static __global__ void __launch_bounds__(BLOCK, 4)
    sum_segments(const float *__restrict__ in, size_t n, const size_t *__restrict__ offsets,
                 size_t segments, size_t share, float *out, slot *slots)
{
    // Shares go to blocks in the order that they start, so every earlier share is already running.
    const size_t number = start_number((unsigned *)slots);
    const size_t starts_at = number * share,
                 ends_at = min(starts_at + share, distance(segments, n));
    const size_t first = segments_ended(offsets, segments, starts_at);
    const size_t last = segments_ended(offsets, segments, ends_at);
    const size_t offset = offsets[first], from = cut(starts_at, first, offset);
    const size_t to = cut(ends_at, last, offsets[last]);
    sum_share(in, from, to, offsets, first, last, out, &slots[number + 1]);

    // If our first segment was cut, and ends here, collect its earlier parts.
    if (from > offset && first != last) {
        const size_t first_cut = (distance(first, offset) + SHORT) / share + 1;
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
    const size_t path = distance(segments, n), blocks = resident_blocks(on, sum_segments, BLOCK);
    const size_t share = max(divide_up(path, blocks), (size_t)TILE - SHORT - LINE);
    sum_segments<<<divide_up(path, share), BLOCK, 0, on.stream>>>(in, n, offsets, segments, share,
                                                                  out, (slot *)on.state);
}

static void run(const struct job *job)
{
    launch_sums(launch_of(job), (const float *)job->a, job->n, (const size_t *)job->b,
                job->segments, (float *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "The merge path, with resident blocks",
    .problem = &segments_problem,
    .run = run,
    .block = BLOCK,
    .accepts = FIXED_BLOCK,
    .state_bytes = slot_per_block,
};
