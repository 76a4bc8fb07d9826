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

// Loads a batch, up to in[end], and its weights, which are then on their way while we add.
template <int LANES, int LOADS, class V>
static __device__ void read_batch(const V *in, int end, V (&x)[LOADS], const V *weights,
                                  V (&w)[LOADS], bool has_weights)
{
    for (int k = 0; k < LOADS; k++)
        x[k] = k * LANES < end ? in[k * LANES] : V{};
    for (int k = 0; k < LOADS; k++)
        w[k] = k * LANES < end && has_weights ? weights[k * LANES] : filled<V>(1.0f);
}

template <int LANES, int LOADS, class V>
static __device__ void write_batch(V *out, int end, V (&x)[LOADS], float scale, V (&w)[LOADS])
{
    for (int k = 0; k < LOADS; k++)
        if (k * LANES < end)
            finish(&out[k * LANES], x[k], scale, w[k]);
}

// What RMSNorm needs beside its matrix.
template <class T> struct extras {
    const T *weights;
    float eps;
};

// A thread holds its first batch, and reads any others twice. If the row FITS, there are none.
template <class V, int LOADS, int LANES, bool FITS, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    norm_rows(matrix<T> m, extras<T> n, float per_col)
{
    const ptrdiff_t first = first_vector<LOADS, LANES>(), step = LOADS * blockDim.x;
    const row<V> r = from(own_row<V>(m), first);
    const int end = FITS ? r.length : min(r.length, step); // an int, so that the loads start sooner
    const V *const weights = (const V *)n.weights + first;
    const bool has_weights = n.weights != NULL;

    V x[LOADS], w[LOADS];
    float sum = 0.0f;
    ptrdiff_t i = step;
#pragma unroll 1
    for (; !FITS && i < r.length; i += step) {
        load_batch<LANES>(x, r.in + i, r.length - i, 0.0f);
        for (int k = 0; k < LOADS; k++)
            sum += add_squares(0.0f, x[k]);
    }
    read_batch<LANES>(r.in, end, x, weights, w, has_weights);
    for (int k = 0; k < LOADS; k++)
        sum += add_squares(0.0f, x[k]); // from 0, so that no vector waits for the one before
    const float scale = rsqrtf(fmaf(row_sum<LANES>(sum), per_col, n.eps));

    write_batch<LANES>(r.out, end, x, scale, w);
#pragma unroll 1
    for (i -= step; !FITS && i > 0; i -= step) { // backwards, as the cache has the last
        const int rest = min(r.length - i, step);
        read_batch<LANES>(r.in + i, rest, x, weights + i, w, has_weights);
        write_batch<LANES>(r.out + i, rest, x, scale, w);
    }
}

template <class V, int LOADS, int LANES, bool FITS, class T>
static void launch_as(struct launch on, matrix<T> m, extras<T> n)
{
    const dim3 block = block_for(on, divide_up(m.cols, LOADS * V::WIDTH), LANES);
    const dim3 grid = divide_up(m.rows, block.y);
    norm_rows<V, LOADS, LANES, FITS><<<grid, block, 0, on.stream>>>(m, n, 1.0f / m.cols);
}

// A row at another address gets narrow loads, but the same order of additions, so the same bits.
template <int LOADS, int LANES, bool FITS, class T>
static void launch_vectors(struct launch on, matrix<T> m, extras<T> n)
{
    if (is_aligned(m) && (uintptr_t)n.weights % 16 == 0)
        return launch_as<wide<T>, LOADS, LANES, FITS>(on, m, n);
    return launch_as<narrow<T>, LOADS, LANES, FITS>(on, m, n);
}

// Only the length of the rows chooses the order, as in step 19.
template <class T> static void launch_norm(struct launch on, matrix<T> m, extras<T> n)
{
    const size_t vectors = m.cols / wide<T>::WIDTH;
    const unsigned small_block = min(on.block, 512u); // an SM holds two of these, or one larger
    on.block = m.cols % wide<T>::WIDTH != 0 && vectors < 4 * 768 ? small_block : on.block;
    if (m.cols % wide<T>::WIDTH != 0)
        return m.cols <= 32    ? launch_as<narrow<T, 1>, 8, 2, true>(on, m, n)
               : m.cols <= 128 ? launch_as<narrow<T, 1>, 8, 8, true>(on, m, n)
               : m.cols <= 256 ? launch_as<narrow<T, 1>, 8, WARP, true>(on, m, n)
                               : launch_as<narrow<T, 1>, 16, WARP, false>(on, m, n);
    const bool two_loads = vectors <= 64 || (vectors > 128 && vectors <= 2 * small_block);
    return vectors <= WARP           ? launch_vectors<1, 1, true>(on, m, n)
           : two_loads               ? launch_vectors<2, WARP, true>(on, m, n)
           : vectors <= 4 * on.block ? launch_vectors<4, WARP, true>(on, m, n)
                                     : launch_vectors<4, WARP, false>(on, m, n);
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
