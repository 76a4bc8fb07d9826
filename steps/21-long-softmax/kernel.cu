// Step 21: the softmax of long rows, such as the logits of a vocabulary. Read cluster.cu first.
//
// The last trick is to read the row only once. A block copies its part into shared memory, and the
// copies are asynchronous: they need no registers, so the whole part is in flight at once.
#include "cluster.cuh"

#include <cuda_pipeline.h>
#ifndef EXP1
#define EXP1 __expf
#define EXP2 __expf
#endif

enum { BLOCK = 512, PART_BYTES = 16384 }; // a row gets a block for each part of this size
enum { TILE_BYTES = 72 * 1024 }; // a longer part goes through shared memory a tile at a time

// This thread's share of some vectors. With the maximum found first, an element needs one exp.
template <class V> static __device__ summary summarise(const V *x, unsigned length)
{
    summary own = no_elements();
    for (unsigned i = threadIdx.x; i < length; i += blockDim.x) {
        const V vector = x[i];
        for (int k = 0; k < V::WIDTH; k++)
            own.max = fmaxf(own.max, element(vector, k));
    }
    for (unsigned i = threadIdx.x; i < length; i += blockDim.x) {
        const V vector = x[i];
        for (int k = 0; k < V::WIDTH; k++)
            own.sum += EXP1(element(vector, k) - own.max);
    }
    return own;
}

template <class V> static __device__ void finish(V *out, V x, float max, float factor)
{
    float y[V::WIDTH];
    for (int k = 0; k < V::WIDTH; k++)
        y[k] = EXP2(element(x, k) - max) * factor;
    store(out, y);
}

// Wide vectors from a 128-byte line of `out` on, and single elements on either side of them.
template <class T>
static __device__ void write_part(T *out, const T *x, unsigned count, summary all)
{
    const bool in_step = (uintptr_t)x % 16 == (uintptr_t)out % 16;
    const unsigned head = in_step ? head_length(out, count, 128) : count;
    const unsigned vectors = (count - head) / wide<T>::WIDTH, body = vectors * wide<T>::WIDTH;
    const float factor = __fdividef(1.0f, all.sum);
    for (unsigned i = threadIdx.x; i < vectors; i += blockDim.x)
        finish((wide<T> *)&out[head] + i, ((const wide<T> *)&x[head])[i], all.max, factor);
    for (unsigned i = threadIdx.x; i < count - body; i += blockDim.x) {
        const unsigned col = i < head ? i : i + body;
        finish((narrow<T, 1> *)&out[col], {x[col]}, all.max, factor);
    }
}

// Copies some elements into shared memory, where they lie as far from a 16-byte boundary as before.
template <class T> static __device__ const T *load_tile(const T *in, unsigned count)
{
    extern __shared__ uint4 memory[];
    T *const tile = (T *)memory + (uintptr_t)in % 16 / sizeof(T);
    const unsigned head = head_length(in, count, 16), end = count - (count - head) % wide<T>::WIDTH;
    for (unsigned i = head + threadIdx.x * wide<T>::WIDTH; i < end;
         i += blockDim.x * wide<T>::WIDTH)
        __pipeline_memcpy_async(&tile[i], &in[i], 16);
    __pipeline_commit();
    const unsigned single = threadIdx.x < head ? threadIdx.x : threadIdx.x - head + end;
    if (single < count)
        tile[single] = in[single];
    __pipeline_wait_prior(0);
    __syncthreads(); // every thread's copies have arrived before any is read
    return tile;
}

template <class V, class T>
static __global__ void __launch_bounds__(MAX_BLOCK) softmax_rows(matrix<T> m, size_t length)
{
    announce_start();
    const row<T> part = own_part(m, length);
    const ptrdiff_t full = TILE_BYTES / sizeof(T);
    summary all = no_elements();
    ptrdiff_t start = 0;
    for (; start + full < part.length; start += full) {
        all = join(all, summarise((const V *)load_tile(part.in + start, full), full / V::WIDTH));
        __syncthreads(); // this tile has been read before the next one replaces it
    }
    const unsigned count = part.length - start;
    const T *const last = load_tile(part.in + start, count);
    all = cluster_join(row_join(join(all, summarise((const V *)last, count / V::WIDTH))));

    write_part(part.out + start, last, count, all);
    for (; start > 0; start -= full) // the earlier tiles are read again
        write_part(part.out + start - full, part.in + start - full, full, all);
}

template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    // Only the length of the rows chooses the order of the additions, as in step 19.
    const auto kernel = m.cols % wide<T>::WIDTH != 0 ? softmax_rows<narrow<T, 1>, T>
                        : is_aligned(m)              ? softmax_rows<wide<T>, T>
                                                     : softmax_rows<narrow<T>, T>;
    const unsigned block = whole_warps(on, m.cols);
    const size_t wanted = divide_up(m.cols * sizeof(T), PART_BYTES);
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, TILE_BYTES + 16);
    const unsigned blocks = cluster_size(kernel, wanted, block, TILE_BYTES + 16);
    const size_t bytes = min(part_length(m.cols, blocks) * sizeof(T), (size_t)TILE_BYTES);
    launch_clusters(on, kernel, m, blocks, block, bytes + 16);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_softmax(launch_of(job), matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Softmax with a cluster of blocks",
    .problem = &long_softmax_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
    .needs_clusters = true,
};

#else

// Whether this file was compiled for a GPU with clusters, and runs on one.
static bool has_clusters(void)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, softmax_rows<wide<float>, float>);
    return attributes.ptxVersion >= 90;
}

template <class T, class Short>
static cudaError_t softmax(matrix<T> m, Short short_softmax, cudaStream_t stream)
{
    const size_t longest_short = m.cols % wide<T>::WIDTH == 0 ? 8192 : 2048;
    if (m.rows == 0 || m.cols <= longest_short || !is_valid(m) || !has_clusters())
        return short_softmax(m.in, m.in_stride, m.out, m.out_stride, m.rows, m.cols, stream);
    launch_softmax(launch_in(stream, BLOCK), m);
    return cudaGetLastError();
}

cudaError_t reduce_softmax_f32(const float *in, size_t in_stride, float *out, size_t out_stride,
                               size_t rows, size_t cols, cudaStream_t stream)
{
    return softmax<float>({in, in_stride, out, out_stride, rows, cols}, reduce_short_softmax_f32,
                          stream);
}

cudaError_t reduce_softmax_f16(const __half *in, size_t in_stride, __half *out, size_t out_stride,
                               size_t rows, size_t cols, cudaStream_t stream)
{
    return softmax<__half>({in, in_stride, out, out_stride, rows, cols}, reduce_short_softmax_f16,
                           stream);
}

cudaError_t reduce_softmax_bf16(const bf16 *in, size_t in_stride, bf16 *out, size_t out_stride,
                                size_t rows, size_t cols, cudaStream_t stream)
{
    return softmax<bf16>({in, in_stride, out, out_stride, rows, cols}, reduce_short_softmax_bf16,
                         stream);
}

#endif
