// Step 20's second trick: a thread holds its part of the row, and asks for the weights early.
#include "../shared/rows.cuh"

template <class V> static __device__ float add_squares(float sum, V x)
{
    for (int i = 0; i < V::WIDTH; i++)
        sum = fmaf(element(x, i), element(x, i), sum);
    return sum;
}

// Both products are made in float, so the result is rounded only once.
template <class V> static __device__ void finish(V *out, V x, float scale, V weights)
{
    float y[V::WIDTH];
    for (int i = 0; i < V::WIDTH; i++)
        y[i] = element(x, i) * scale * element(weights, i);
    store(out, y);
}

// What RMSNorm needs beside its matrix.
template <class T> struct extras {
    const T *weights;
    float eps;
};

// Loads the batch at the start of r, and its weights, which are then on their way while we add.
template <int LANES, int LOADS, class V>
static __device__ void read_batch(row<V> r, V (&x)[LOADS], const V *weights, V (&w)[LOADS],
                                  bool has_weights)
{
    const int end = min(r.length, (ptrdiff_t)LOADS * LANES);
    for (int k = 0; k < LOADS; k++) {
        x[k] = k * LANES < end ? r.in[k * LANES] : V{};
        w[k] = k * LANES < end && has_weights ? weights[k * LANES] : filled<V>(1.0f);
    }
}

// Scales the batch at the start of r.
template <int LANES, int LOADS, class V>
static __device__ void write_batch(row<V> r, V (&x)[LOADS], float scale, V (&weights)[LOADS])
{
    const int end = min(r.length, (ptrdiff_t)LOADS * LANES);
    for (int k = 0; k < LOADS; k++)
        if (k * LANES < end)
            finish(&r.out[k * LANES], x[k], scale, weights[k]);
}

// A thread holds its first batch, and reads any others twice.
template <class V, int LOADS, int LANES, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1) norm_rows(matrix<T> m, extras<T> n)
{
    const bool MAY_BE_LONG = LOADS > 2 && LANES == WARP; // smaller batches are for rows that fit
    const ptrdiff_t first = first_vector<LOADS, LANES>(), step = LOADS * blockDim.x;
    const row<V> r = from(own_row<V>(m), first);
    const V *const weights = (const V *)n.weights + first;
    const bool has_weights = n.weights != NULL;

    V x[LOADS], w[LOADS];
    float sum = 0.0f;
    ptrdiff_t i = step;
#pragma unroll 1
    for (; MAY_BE_LONG && i < r.length; i += step) {
        load_batch<LANES>(x, r.in + i, r.length - i, 0.0f);
        for (int k = 0; k < LOADS; k++)
            sum = add_squares(sum, x[k]);
    }
    read_batch<LANES>(r, x, weights, w, has_weights);
    for (int k = 0; k < LOADS; k++)
        sum = add_squares(sum, x[k]);
    const float scale = rsqrtf(fmaf(row_sum<LANES>(sum), __fdividef(1.0f, m.cols), n.eps));

    write_batch<LANES>(r, x, scale, w);
#pragma unroll 1
    for (i -= step; MAY_BE_LONG && i > 0; i -= step) { // backwards, as the cache has the last
        read_batch<LANES>(from(r, i), x, weights + i, w, has_weights);
        write_batch<LANES>(from(r, i), x, scale, w);
    }
}

template <class V, int LOADS, int LANES, class T>
static void launch_as(struct launch on, matrix<T> m, extras<T> n)
{
    const dim3 block = block_for(on, divide_up(m.cols, LOADS * V::WIDTH), LANES);
    norm_rows<V, LOADS, LANES><<<divide_up(m.rows, block.y), block, 0, on.stream>>>(m, n);
}

// A row at another address gets narrow loads, but the same order of additions, so the same bits.
template <int LOADS, int LANES, class T>
static void launch_vectors(struct launch on, matrix<T> m, extras<T> n)
{
    if (is_aligned(m) && (uintptr_t)n.weights % 16 == 0)
        return launch_as<wide<T>, LOADS, LANES>(on, m, n);
    return launch_as<narrow<T>, LOADS, LANES>(on, m, n);
}

// Only the length of the rows chooses the order, as in step 19.
template <class T> static void launch_norm(struct launch on, matrix<T> m, extras<T> n)
{
    const size_t vectors = m.cols / wide<T>::WIDTH;
    // An SM holds two blocks of 512 threads, but only one that is larger. That pays from 768 on.
    if (vectors < 4 * 768)
        on.block = min(on.block, 512u);
    if (m.cols % wide<T>::WIDTH != 0)
        return m.cols <= 32    ? launch_as<narrow<T, 1>, 8, 2>(on, m, n)
               : m.cols <= 128 ? launch_as<narrow<T, 1>, 8, 8>(on, m, n)
               : m.cols <= 256 ? launch_as<narrow<T, 1>, 8, WARP>(on, m, n)
                               : launch_as<narrow<T, 1>, 16, WARP>(on, m, n);
    return vectors <= WARP           ? launch_vectors<1, 1>(on, m, n)
           : vectors <= 2 * on.block ? launch_vectors<2, WARP>(on, m, n)
                                     : launch_vectors<4, WARP>(on, m, n);
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_norm(launch_of(job), matrix_of(job), {(const bf16 *)job->b, 1e-6f});
}

extern "C" const struct step THIS_STEP = {
    .title = "RMSNorm with the row in registers",
    .problem = &rms_norm_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};
