// Step 20: RMSNorm of each row. out[c] = in[c] / sqrt(mean of the squares + eps) * weights[c].
//
// Read fused.cu first: it has the idea alone.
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

// What RMSNorm needs beside its matrix. Any of the pointers may be NULL: see reductions.h.
template <class T> struct extras {
    const T *weights;
    float eps;
    const T *residual;
    T *sums;
};

// Loads LOADS vectors that lie blockDim.x apart, of a row that has `left` from in[0] on.
template <int LOADS, class V>
static __device__ void read_batch(V (&x)[LOADS], const V *in, ptrdiff_t left, float padding)
{
    const int end = min(left, (ptrdiff_t)LOADS * blockDim.x), stride = blockDim.x;
    for (int k = 0; k < LOADS; k++)
        x[k] = k * stride < end ? in[k * stride] : filled<V>(padding);
}

// Reads the batch at r.in[i]. If there is a residual, adds that, and stores the sums too.
template <int LOADS, class V>
static __device__ void read_sums(V (&x)[LOADS], row<V> r, row<V> residual, ptrdiff_t i)
{
    read_batch(x, r.in + i, r.length - i, 0.0f);
    if (residual.length == 0)
        return;
    V y[LOADS];
    read_batch(y, residual.in + i, r.length - i, 0.0f);
    for (int k = 0; k < LOADS; k++, i += blockDim.x) {
        float sums[V::WIDTH];
        for (int e = 0; e < V::WIDTH; e++)
            sums[e] = element(x[k], e) + element(y[k], e);
        store(&x[k], sums);
        if (i < r.length)
            residual.out[i] = x[k];
    }
}

template <int LOADS, class V>
static __device__ void write_batch(V *out, ptrdiff_t left, V (&x)[LOADS], float scale,
                                   V (&w)[LOADS])
{
    const int end = min(left, (ptrdiff_t)LOADS * blockDim.x), stride = blockDim.x;
    for (int k = 0; k < LOADS; k++)
        if (k * stride < end)
            finish(&out[k * stride], x[k], scale, w[k]);
}

// A thread holds its last batch, and reads any others twice. If gridDim.y blocks share a row, each
// adds up all of it, so that none has to wait for another. They take turns to write the batches.
template <class V, int LOADS, int EARLY, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1) norm_rows(matrix<T> m, extras<T> n)
{
    const row<V> r = own_row<V>(m);
    row<V> residual = {};
    if (n.residual != NULL)
        residual = own_row<V, T>({n.residual, m.in_stride, n.sums, m.out_stride, m.rows, m.cols});
    const V *const weights = (const V *)n.weights;
    const ptrdiff_t first = threadIdx.x, step = LOADS * blockDim.x;
    const ptrdiff_t weight_count = weights != NULL ? r.length : 0;

    V x[LOADS], w[LOADS];
    float sum = 0.0f;
    ptrdiff_t i = first;
#pragma unroll 1
    for (; i + step < r.length; i += step) {
        read_sums(x, r, residual, i);
        for (int k = 0; k < LOADS; k++)
            sum = add_squares(sum, x[k]);
    }
    read_sums(x, r, residual, i);
    if (EARLY)
        read_batch(w, weights + i, weight_count - i, 1.0f); // on their way while we add
    for (int k = 0; k < LOADS; k++)
        sum = add_squares(sum, x[k]);
    const float scale = rsqrtf(__fdividef(row_sum(sum), m.cols) + n.eps);

    if (blockIdx.y == 0) {
        if (EARLY)
            write_batch(r.out + i, r.length - i, x, scale, w);
        else
            for (int k = 0, end = min(r.length - i, step); k < LOADS; k++)
                if (k * (int)blockDim.x < end)
                    finish(r.out + i + k * blockDim.x, x[k], scale,
                           weights ? (weights + i)[k * blockDim.x] : filled<V>(1.0f));
    }
    const V *const again = n.residual != NULL ? residual.out : r.in;
#pragma unroll 1
    for (i -= (blockIdx.y > 0 ? blockIdx.y : gridDim.y) * step; i >= 0; i -= gridDim.y * step) {
        read_batch(x, again + i, r.length - i, 0.0f);
        if (EARLY) {
            read_batch(w, weights + i, weight_count - i, 1.0f);
            write_batch(r.out + i, r.length - i, x, scale, w);
        } else
            for (int k = 0; k < LOADS; k++)
                finish(r.out + i + k * blockDim.x, x[k], scale,
                       weights ? (weights + i)[k * blockDim.x] : filled<V>(1.0f));
    }
}

template <class V, int LOADS, int EARLY, class T>
static void launch_as(struct launch on, size_t threads, matrix<T> m, extras<T> n)
{
    const dim3 block = block_for(on, threads);
    const size_t blocks = divide_up(m.rows, block.y);
    const size_t batches = divide_up(m.cols, block.x * LOADS * V::WIDTH);
    const bool may_share = m.in != m.out && n.residual == NULL;
    const size_t sharers = may_share ? max(min(on.sms / blocks, batches), (size_t)1) : 1;
    norm_rows<V, LOADS, EARLY><<<dim3(blocks, sharers), block, 0, on.stream>>>(m, n);
}

template <class T> static void launch_norm(struct launch on, matrix<T> m, extras<T> n)
{
    const uintptr_t others = (uintptr_t)n.weights | (uintptr_t)n.residual | (uintptr_t)n.sums;
    const size_t threads = divide_up(m.cols, 4 * wide<T>::WIDTH);
    if (m.cols % wide<T>::WIDTH != 0)
        launch_as<narrow<T, 1>, 8, 1>(on, divide_up(m.cols, 8), m, n);
    else if (!is_aligned(m) || others % 16 != 0)
        launch_as<narrow<T>, 1, 1>(on, threads, m, n);
    else
        launch_as<wide<T>, 4, 1>(on, threads, m, n);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_norm(launch_of(job), matrix_of(job), {(const bf16 *)job->b, 1e-6f, NULL, NULL});
}

extern "C" const struct step THIS_STEP = {
    .title = "RMSNorm in one kernel",
    .problem = &rms_norm_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};

#else

template <class T> static cudaError_t rms_norm(matrix<T> m, extras<T> n, cudaStream_t stream)
{
    const bool is_empty = m.rows == 0 || m.cols == 0;
    if (!is_valid(m) || !is_parameter(n.weights, m) || !(n.eps >= 0.0f) ||
        !is_residual(n.residual, n.sums, m) ||
        (n.sums != NULL && !is_parameter(n.weights, with_arrays(m, m.in, n.sums))))
        return cudaErrorInvalidValue;
    if (!is_empty)
        launch_norm(launch_in(stream, MAX_BLOCK), m, n);
    return cudaGetLastError();
}

cudaError_t reduce_rms_norm_f32(const float *in, size_t in_stride, float *out, size_t out_stride,
                                size_t rows, size_t cols, const float *weights, float eps,
                                const float *residual, float *sums, cudaStream_t stream)
{
    return rms_norm<float>({in, in_stride, out, out_stride, rows, cols},
                           {weights, eps, residual, sums}, stream);
}

cudaError_t reduce_rms_norm_f16(const __half *in, size_t in_stride, __half *out, size_t out_stride,
                                size_t rows, size_t cols, const __half *weights, float eps,
                                const __half *residual, __half *sums, cudaStream_t stream)
{
    return rms_norm<__half>({in, in_stride, out, out_stride, rows, cols},
                            {weights, eps, residual, sums}, stream);
}

cudaError_t reduce_rms_norm_bf16(const bf16 *in, size_t in_stride, bf16 *out, size_t out_stride,
                                 size_t rows, size_t cols, const bf16 *weights, float eps,
                                 const bf16 *residual, bf16 *sums, cudaStream_t stream)
{
    return rms_norm<bf16>({in, in_stride, out, out_stride, rows, cols},
                          {weights, eps, residual, sums}, stream);
}

#endif
