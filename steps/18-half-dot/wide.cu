// Step 18's idea: a dot product in half precision. Load 16 bytes at a time, and add in float.
//
// An element has only 2 bytes, so one 16-byte load brings eight. Each is converted to float before
// it is used, because a 16-bit sum soon stops growing, or overflows.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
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
    dot_blocks(const T *a, const T *b, size_t n, size_t head, float *out)
{
    const float sum = block_sum(thread_dot<B>(a, b, n, head));
    if (threadIdx.x == 0)
        atomicAdd(out, sum);
}

// b can be read in wide vectors only if it reaches a 16-byte boundary together with a.
template <class T>
static void launch_dot(struct launch on, const T *a, const T *b, size_t n, float *out)
{
    const bool in_step = (uintptr_t)a % 16 == (uintptr_t)b % 16;
    const auto kernel = in_step ? dot_blocks<wide<T>, T> : dot_blocks<narrow<T>, T>;
    const size_t block = on.block, needed = max(divide_up(n, 8 * block), (size_t)1);
    const size_t blocks = min(needed, resident_blocks(on, kernel, block));
    cudaMemsetAsync(out, 0, sizeof *out, on.stream);
    kernel<<<blocks, block, 0, on.stream>>>(a, b, n, head_length(a, n, 16), out);
}

static void run(const struct job *job)
{
    launch_dot(launch_of(job), (const bf16 *)job->a, (const bf16 *)job->b, job->n,
               (float *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "A dot product in half precision: the idea alone",
    .problem = &half_dot_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .bits_may_vary = true,
};
