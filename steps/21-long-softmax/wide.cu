// Step 21's first trick: 16-byte loads and stores, in rows of any length and at any address.
#include "cluster.cuh"

enum { BLOCK = 512, PART_BYTES = 16384 }; // a row gets a block for each part of this size

// This thread's share of some vectors. With the maximum found first, an element needs one exp.
template <class V> static __device__ summary summarise(const V *x, size_t length)
{
    summary own = no_elements();
    for (size_t i = threadIdx.x; i < length; i += blockDim.x) {
        const V vector = x[i];
        for (int k = 0; k < V::WIDTH; k++)
            own.max = fmaxf(own.max, element(vector, k));
    }
    for (size_t i = threadIdx.x; i < length; i += blockDim.x) {
        const V vector = x[i];
        for (int k = 0; k < V::WIDTH; k++)
            own.sum += __expf(element(vector, k) - own.max);
    }
    return own;
}

template <class V> static __device__ void finish(V *out, V x, float max, float factor)
{
    float y[V::WIDTH];
    for (int k = 0; k < V::WIDTH; k++)
        y[k] = __expf(element(x, k) - max) * factor;
    store(out, y);
}

// Wide vectors from a 128-byte line of `out` on, and single elements on either side of them.
template <class T> static __device__ void write_part(T *out, const T *x, size_t count, summary all)
{
    const bool in_step = (uintptr_t)x % 16 == (uintptr_t)out % 16;
    const size_t head = in_step ? head_length(out, count, 128) : count;
    const size_t vectors = (count - head) / wide<T>::WIDTH, body = vectors * wide<T>::WIDTH;
    const float factor = __fdividef(1.0f, all.sum);
    for (size_t i = threadIdx.x; i < vectors; i += blockDim.x)
        finish((wide<T> *)&out[head] + i, ((const wide<T> *)&x[head])[i], all.max, factor);
    for (size_t i = threadIdx.x; i < count - body; i += blockDim.x) {
        const size_t col = i < head ? i : i + body;
        finish((narrow<T, 1> *)&out[col], {x[col]}, all.max, factor);
    }
}

template <class V, class T>
static __global__ void __launch_bounds__(MAX_BLOCK) softmax_rows(matrix<T> m, size_t length)
{
    announce_start();
    const row<T> part = own_part(m, length);
    summary all = summarise((const V *)part.in, part.length / V::WIDTH);
    all = cluster_join(row_join(all));
    write_part(part.out, part.in, part.length, all);
}

template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    // Only the length of the rows chooses the order of the additions, as in step 19.
    const auto kernel = m.cols % wide<T>::WIDTH != 0 ? softmax_rows<narrow<T, 1>, T>
                        : is_aligned(m)              ? softmax_rows<wide<T>, T>
                                                     : softmax_rows<narrow<T>, T>;
    const unsigned block = whole_warps(on, m.cols);
    const size_t wanted = divide_up(m.cols * sizeof(T), PART_BYTES);
    launch_clusters(on, kernel, m, cluster_size(kernel, wanted, block, 0), block, 0);
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_softmax(launch_of(job), matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Softmax with a cluster of blocks, and 16-byte loads",
    .problem = &long_softmax_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
    .needs_clusters = true,
};
