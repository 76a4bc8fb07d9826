// Step 18: a dot product in half precision. Read wide.cu first: it has the idea alone.
//
// Here the blocks' sums are collected as in step 09, so the output needs no clearing.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "../shared/slots.cuh"
#include "../shared/vectors.cuh"

// This thread's share of the products. a is read in wide vectors, and b in vectors of type B. The
// head and the tail have at most 14 elements together, so no thread takes more than one of them.
template <class B, class T>
static __device__ float thread_dot(const T *a, const T *b, size_t n, size_t head)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x, vectors = (n - head) / 8;
    const size_t single = thread < head ? thread : thread + 8 * vectors;
    T single_a = {}, single_b = {};
    if (single < n) { // loaded now and used last, so that the loop does not wait for them
        single_a = a[single];
        single_b = b[single];
    }

    float sum = 0.0f;
#pragma unroll 1
    for (size_t i = thread; i < vectors; i += threads) {
        const wide<T> x = ((const wide<T> *)&a[head])[i];
        const B y = ((const B *)&b[head])[i];
        float eight = 0.0f;
        for (unsigned k = 0; k < 8; k++) // in 16 bits, a product would be rounded, or overflow
            eight += element(x, k) * element(y, k);
        sum += eight;
    }
    return sum + (float)single_a * (float)single_b;
}

template <class B, class T>
static __global__ void __launch_bounds__(MAX_BLOCK) // few enough registers for any block
    dot_blocks(const T *a, const T *b, size_t n, size_t head, slot *slots, float *out)
{
    const bool started_last = starts_last(slots);
    collect_sum(block_sum(thread_dot<B>(a, b, n, head)), started_last, slots, out);
}

// One block, if it can load everything at once. Otherwise near the square root of n, as in step 09.
static size_t block_size(struct launch on, size_t n)
{
    size_t block = WARP;
    while ((n <= 8 * on.block ? 8 * block : 4 * block * block) < n)
        block *= 2;
    return min(block, (size_t)on.block);
}

// b can be read in wide vectors only if it reaches a 16-byte boundary together with a.
template <class T>
static void launch_dot(struct launch on, const T *a, const T *b, size_t n, float *out)
{
    const bool in_step = (uintptr_t)a % 16 == (uintptr_t)b % 16;
    const auto kernel = in_step ? dot_blocks<wide<T>, T> : dot_blocks<narrow<T>, T>;
    const size_t block = block_size(on, n), needed = max(divide_up(n, 8 * block), (size_t)1);
    const size_t blocks = min(needed, resident_blocks(on, kernel, block));
    kernel<<<blocks, block, 0, on.stream>>>(a, b, n, head_length(a, n, 16), (slot *)on.state, out);
}

#ifdef THIS_STEP

#ifndef REAL // fp16.cu chooses otherwise
#define REAL bf16
#define PROBLEM half_dot_problem
#endif

static void run(const struct job *job)
{
    launch_dot(launch_of(job), (const REAL *)job->a, (const REAL *)job->b, job->n,
               (float *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "A dot product in half precision",
    .problem = &PROBLEM,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .state_bytes = slot_per_block,
};

#else // the library

size_t reduce_dot_16_bytes(size_t)
{
    return REDUCE_STATE_BYTES;
}

template <class T>
static cudaError_t dot(const T *a, const T *b, size_t n, float *out,
                       struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(a, n, out, 1) || !can_map(b, n, out, 1) ||
        !has_room(workspace, reduce_dot_16_bytes(n)))
        return cudaErrorInvalidValue;
    launch_dot(launch_in(stream, MAX_BLOCK, workspace), a, b, n, out);
    return cudaGetLastError();
}

cudaError_t reduce_dot_f16(const __half *a, const __half *b, size_t n, float *out,
                           struct reduce_workspace workspace, cudaStream_t stream)
{
    return dot(a, b, n, out, workspace, stream);
}

cudaError_t reduce_dot_bf16(const bf16 *a, const bf16 *b, size_t n, float *out,
                            struct reduce_workspace workspace, cudaStream_t stream)
{
    return dot(a, b, n, out, workspace, stream);
}

#endif
