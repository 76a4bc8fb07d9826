// Step 11's baseline: argmax in the style of step 03, with a thread for each element, a tree in
// shared memory and a second kernel.
#include "step.h"

#include <math.h>

enum { MAX_BLOCK = 1024 };

struct candidate {
    float value;
    size_t index;
};

// The identity: it loses to every element, even to minus infinity, which has a lower index.
static __device__ candidate identity(void)
{
    return {-INFINITY, SIZE_MAX};
}

// The operator. Ties go to the lower index, so the order of combining does not matter. Every
// comparison with NaN is false, so a NaN in `other` loses, and none ever gets into `best`.
static __device__ candidate better(candidate best, candidate other)
{
    const bool wins =
        other.value > best.value || (other.value == best.value && other.index < best.index);
    return wins ? other : best;
}

// Every thread gets the best of the block.
static __device__ candidate block_best(candidate best)
{
    __shared__ candidate slots[MAX_BLOCK];
    const unsigned t = threadIdx.x;
    slots[t] = best;
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            slots[t] = better(slots[t], slots[t + stride]);
        __syncthreads(); // one level is done before the next reads it
    }
    return slots[0];
}

static __global__ void argmax_blocks(const float *a, size_t n, candidate *partials)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const candidate best = block_best(i < n ? better(identity(), {a[i], i}) : identity());
    if (threadIdx.x == 0)
        partials[blockIdx.x] = best;
}

// Runs as one block of MAX_BLOCK threads.
static __global__ void argmax_partials(const candidate *partials, size_t count, size_t *out)
{
    candidate best = identity();
    for (size_t i = threadIdx.x; i < count; i += MAX_BLOCK)
        best = better(best, partials[i]);
    best = block_best(best);
    if (threadIdx.x == 0)
        *out = best.index;
}

static size_t block_count(const struct job *job)
{
    return (job->n + job->block - 1) / job->block;
}

static void run(const struct job *job)
{
    candidate *partials = (candidate *)job->scratch;
    const size_t blocks = block_count(job);
    if (blocks > 0)
        argmax_blocks<<<blocks, job->block>>>((const float *)job->a, job->n, partials);
    argmax_partials<<<1, MAX_BLOCK>>>(partials, blocks, (size_t *)job->out);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(job) * sizeof(candidate);
}

extern "C" const struct step THIS_STEP = {
    .title = "Argmax with a thread for each element",
    .problem = &argmax_problem,
    .run = run,
    .block = 256,
    .accepts = POWER_OF_TWO,
    .scratch_bytes = scratch_bytes,
};
