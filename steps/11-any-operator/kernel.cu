// Step 11: any operator. Here it is argmax: where is the largest element?
//
// Nothing in step 08 depended on addition, except that + is associative and commutative and that
// 0 changes no sum. This is the same kernel with another operator and its identity.
//
// Of equal elements the first wins. NaN never wins. If nothing does, the answer is SIZE_MAX.
#include "../shared/launch.cuh"

#include <math.h>

enum { BLOCK = 512, MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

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

// Lane 0 gets the best of the warp. A shuffle moves one number, so a struct goes field by field.
static __device__ candidate warp_best(candidate best)
{
#pragma unroll
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        best = better(best, {__shfl_down_sync(ALL_LANES, best.value, stride),
                             __shfl_down_sync(ALL_LANES, best.index, stride)});
    return best;
}

// Thread 0 gets the best of the block. Two calls need a barrier between them.
static __device__ candidate block_best(candidate best)
{
    __shared__ candidate warp_bests[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    best = warp_best(best);
    if (lane == 0)
        warp_bests[warp] = best;
    __syncthreads(); // every warp's best is written before warp 0 reads it
    if (warp == 0)
        best = warp_best(lane < blockDim.x / WARP ? warp_bests[lane] : identity());
    return best;
}

// The best of `best` and the four elements from index `at` on.
static __device__ candidate best_of4(candidate best, float4 x, size_t at)
{
    best = better(better(best, {x.x, at}), {x.y, at + 1});
    return better(better(best, {x.z, at + 2}), {x.w, at + 3});
}

// The best of this thread's share of the elements.
static __device__ candidate thread_best(const float *a, size_t n, size_t head)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    const size_t vectors = (n - head) / 4;
    const float4 *a4 = (const float4 *)(a + head);

    candidate best = identity();
    size_t i = thread;
    for (; i + threads < vectors; i += 2 * threads) {
        const float4 x = a4[i], y = a4[i + threads];
        best = best_of4(best_of4(best, x, head + 4 * i), y, head + 4 * (i + threads));
    }
    if (i < vectors)
        best = best_of4(best, a4[i], head + 4 * i);
    for (i = thread; i < n - 4 * vectors; i += threads) { // the head, then the tail
        const size_t j = i < head ? i : i + 4 * vectors;
        best = better(best, {a[j], j});
    }
    return best;
}

// `value` may be NULL.
static __global__ void argmax(const float *a, size_t n, size_t head, candidate *partials,
                              unsigned *tickets, size_t *index, float *value)
{
    __shared__ bool is_last;
    candidate best = block_best(thread_best(a, n, head));
    if (gridDim.x > 1) {
        if (threadIdx.x == 0) {
            partials[blockIdx.x] = best;
            __threadfence(); // a block that sees our ticket can see our candidate
            is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1;
            if (is_last)
                __threadfence(); // our reads of the candidates come after the last ticket
        }
        __syncthreads(); // after this barrier every thread can read is_last and the candidates
        if (!is_last)
            return;
        best = identity();
        for (size_t i = threadIdx.x; i < gridDim.x; i += blockDim.x)
            best = better(best, partials[i]);
        best = block_best(best);
    }
    if (threadIdx.x == 0)
        *index = best.index;
    if (threadIdx.x == 0 && value != NULL)
        *value = best.value;
}

// As many blocks as the GPU can run at once, unless n needs fewer. Even n = 0 needs one.
static size_t block_count(struct launch on, size_t n)
{
    return n == 0 ? 1 : min(divide_up(n, on.block * 8), resident_blocks(on, argmax, on.block));
}

static void launch_argmax(struct launch on, const float *a, size_t n, size_t *index, float *value)
{
    const size_t head = min(-(uintptr_t)a % 256 / sizeof(float), n);
    argmax<<<block_count(on, n), on.block, 0, on.stream>>>(a, n, head, (candidate *)on.scratch,
                                                           (unsigned *)on.state, index, value);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_argmax(launch_of(job), (const float *)job->a, job->n, (size_t *)job->out, NULL);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(launch_of(job), job->n) * sizeof(candidate);
}

static size_t state_bytes(const struct job *)
{
    return sizeof(unsigned);
}

extern "C" const struct step THIS_STEP = {
    .title = "Any operator: argmax",
    .problem = &argmax_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_argmax_bytes(size_t)
{
    return REDUCE_STATE_BYTES + MAX_THREADS / BLOCK * sizeof(candidate);
}

cudaError_t reduce_argmax(const float *in, size_t n, size_t *index, float *value,
                          struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(in, n, index, 1) || !can_map(in, n, value, value != NULL) ||
        !are_apart(index, 1, value, value != NULL) || !has_room(workspace, reduce_argmax_bytes(n)))
        return cudaErrorInvalidValue;
    launch_argmax(launch_in(stream, BLOCK, workspace), in, n, index, value);
    return cudaGetLastError();
}

#endif
