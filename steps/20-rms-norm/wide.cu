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

template <class V, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    norm_rows(matrix<T> m, const V *weights, float eps)
{
    const row<V> r = own_row<V>(m);
    float sum = 0.0f;
    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        sum = add_squares(sum, r.in[i]);
    const float scale = rsqrtf(__fdividef(row_sum(sum), m.cols) + eps);

    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        finish(&r.out[i], r.in[i], scale, weights[i]);
}

template <class V, class T>
static void launch_as(struct launch on, size_t threads, matrix<T> m, const T *weights, float eps)
{
    const dim3 block = block_for(on, threads);
    norm_rows<<<divide_up(m.rows, block.y), block, 0, on.stream>>>(m, (const V *)weights, eps);
}

template <class T>
static void launch_norm(struct launch on, matrix<T> m, const T *weights, float eps)
{
    const size_t vectors = m.cols / wide<T>::WIDTH;
    if (m.cols % wide<T>::WIDTH == 0 && is_aligned(m) && (uintptr_t)weights % 16 == 0)
        launch_as<wide<T>>(on, divide_up(vectors, 4), m, weights, eps);
    else
        launch_as<narrow<T, 1>>(on, divide_up(m.cols, 16), m, weights, eps);
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_norm(launch_of(job), matrix_of(job), (const bf16 *)job->b, 1e-6f);
}

extern "C" const struct step THIS_STEP = {
    .title = "RMSNorm with 16-byte loads",
    .problem = &rms_norm_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};
