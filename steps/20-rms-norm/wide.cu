// Step 20 with what step 19 taught: 16-byte loads, and blocks that take several short rows.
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

template <class V, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1) norm_rows(matrix<T> m, extras<T> n)
{
    const row<V> r = own_row<V>(m);
    const V *const weights = (const V *)n.weights;

    float sum = 0.0f;
    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        sum = add_squares(sum, r.in[i]);
    const float scale = rsqrtf(__fdividef(row_sum(sum), m.cols) + n.eps);

    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        finish(&r.out[i], r.in[i], scale, weights[i]);
}

template <class V, int LOADS, class T>
static void launch_as(struct launch on, matrix<T> m, extras<T> n)
{
    const dim3 block = block_for(on, divide_up(m.cols, LOADS * V::WIDTH));
    const dim3 grid = divide_up(m.rows, block.y);
    norm_rows<V><<<grid, block, 0, on.stream>>>(m, n);
}

// A row at another address gets narrow loads, but the same order of additions, so the same bits.
template <int LOADS, class T> // a row gets a thread for every LOADS vectors
static void launch_vectors(struct launch on, matrix<T> m, extras<T> n)
{
    if (is_aligned(m) && (uintptr_t)n.weights % 16 == 0)
        return launch_as<wide<T>, LOADS>(on, m, n);
    return launch_as<narrow<T>, LOADS>(on, m, n);
}

// Only the length of the rows chooses the order, as in step 19.
template <class T> static void launch_norm(struct launch on, matrix<T> m, extras<T> n)
{
    if (m.cols % wide<T>::WIDTH != 0)
        return launch_as<narrow<T, 1>, 8>(on, m, n);
    return launch_vectors<2>(on, m, n);
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_norm(launch_of(job), matrix_of(job), {(const bf16 *)job->b, 1e-6f});
}

extern "C" const struct step THIS_STEP = {
    .title = "RMSNorm with 16-byte loads",
    .problem = &rms_norm_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};
