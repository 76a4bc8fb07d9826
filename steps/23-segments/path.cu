// Step 23, the idea alone: the merge path, after Merrill and Garland (2016).
//
// Lay all the work out along one path: a segment's elements, then a move that ends the segment,
// then the next segment. Every thread takes the same number of moves, whatever the lengths are.
#include "../shared/launch.cuh"

enum { SHARE = 64 }; // moves per thread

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

// Several threads may each have a part of a segment, so they add atomically. A million parts, added
// one after another, would spoil a float, so `sums` are doubles.
static __global__ void sum_segments(const float *in, const size_t *offsets, size_t segments,
                                    double *sums)
{
    const size_t first_move = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * SHARE;
    size_t s = segments_ended(offsets, segments, first_move);
    size_t i = first_move - s; // the other moves so far were elements
    float sum = 0.0f;
    for (unsigned move = 0; move < SHARE && s < segments; move++) {
        if (i < offsets[s + 1]) {
            sum += in[i++];
        } else {
            atomicAdd(&sums[s++], (double)sum);
            sum = 0.0f;
        }
    }
    if (s < segments)
        atomicAdd(&sums[s], (double)sum);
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
    const size_t blocks = divide_up(n + segments, on.block * SHARE);
    double *const sums = (double *)on.scratch;
    cudaMemsetAsync(sums, 0, segments * sizeof *sums, on.stream);
    sum_segments<<<blocks, on.block, 0, on.stream>>>(in, offsets, segments, sums);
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
    .title = "The merge path, with a share for each thread",
    .problem = &segments_problem,
    .run = run,
    .block = 128,
    .accepts = ANY_BLOCK,
    .scratch_bytes = scratch_bytes,
    .bits_may_vary = true,
};
