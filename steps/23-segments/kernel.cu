// Step 23: sums of ragged segments. Read path.cu first: it has the idea alone.
//
// A block takes a share of the merge path, and goes through it a tile at a time. The last trick
// shortens the wait before the first tile: the whole block searches, and the cache fetches ahead.
#include "../shared/launch.cuh"
#include "../shared/prefetch.cuh"
#include "../shared/slots.cuh"
#include "tree.cuh"

enum { END_MOVES = 6 }; // the end of a segment takes about as long as this many elements
enum { SHORT = 1024 };  // no segment is cut within this many elements of its start

// How far along the path segment s starts. `offset` is offsets[s].
static __host__ __device__ size_t distance(size_t s, size_t offset)
{
    return offset + END_MOVES * s;
}

// A search for the segment at some distance along the path. It is one of low to high.
struct search {
    size_t low, high;
};

// Each thread tries another segment, and gets the distance at which its elements end.
static __device__ size_t probe(const size_t *offsets, struct search search)
{
    const size_t s =
        search.low + (threadIdx.x + 1) * divide_up(search.high - search.low, BLOCK) - 1;
    return search.high > s ? distance(s, offsets[s + 1]) : SIZE_MAX;
}

// Keeps what lies between the last probe that fell short and the next one.
static __device__ struct search narrow_down(struct search search, bool fell_short)
{
    const size_t stride = divide_up(search.high - search.low, BLOCK);
    const size_t low = search.low + stride * __syncthreads_count(fell_short);
    return {low, stride > 0 ? min(search.high, low + stride - 1) : low};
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
    for (unsigned k = 1; k <= 4 && s + k * BLOCK < last; k++)
        prefetch(&offsets[s + k * BLOCK]);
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
            if (s + 4 * BLOCK < last)
                prefetch(&offsets[s + 4 * BLOCK]);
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
    struct search front = {0, segments}, back = front;
    size_t at_front = probe(offsets, front), at_back = at_front;

    // Shares go to blocks in the order that they start, so every earlier share is already running.
    const size_t number = start_number((unsigned *)slots);
    const size_t starts_at = number * share,
                 ends_at = min(starts_at + share, distance(segments, n));
    for (;;) {
        front = narrow_down(front, at_front < starts_at);
        back = narrow_down(back, at_back < ends_at);
        if (front.low == front.high && back.low == back.high)
            break;
        at_front = probe(offsets, front);
        at_back = probe(offsets, back);
    }
    const size_t first = front.low, last = back.low;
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

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_sums(launch_of(job), (const float *)job->a, job->n, (const size_t *)job->b,
                job->segments, (float *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "Sums of ragged segments",
    .problem = &segments_problem,
    .run = run,
    .block = BLOCK,
    .accepts = FIXED_BLOCK,
    .state_bytes = slot_per_block,
};

#else // the library

size_t reduce_segment_sums_bytes(size_t, size_t)
{
    return REDUCE_STATE_BYTES;
}

cudaError_t reduce_segment_sums(const float *in, size_t n, const size_t *offsets, size_t segments,
                                float *out, struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(in, n, out, segments) || !can_map(offsets, segments + 1, out, segments) ||
        (segments == 0 && n > 0) || !has_room(workspace, reduce_segment_sums_bytes(n, segments)))
        return cudaErrorInvalidValue;
    launch_sums(launch_in(stream, BLOCK, workspace), in, n, offsets, segments, out);
    return cudaGetLastError();
}

#endif
