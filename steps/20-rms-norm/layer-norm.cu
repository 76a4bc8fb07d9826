// An aside to step 20: LayerNorm. out[c] = (in[c] - mean) / sqrt(variance + eps) * w[c] + bias[c].
//
// One reduction finds the mean and the variance together, by Welford's method. To keep it short,
// the kernel reads the row a second time, mostly from the cache.
#include "../shared/rows.cuh"

enum { LOADS = 4 }; // per thread, until a row has a whole block

// Some elements: how many, their mean, and the sum of their squared distances from that mean.
struct moments {
    float count, mean, squares;
};

// The operator: Welford's update, in the form that Chan, Golub and LeVeque gave for two groups.
static __device__ moments join(moments a, moments b)
{
    const float count = a.count + b.count, gap = b.mean - a.mean;
    const float share = __fdividef(b.count, fmaxf(count, 1.0f)); // 0 if both are empty
    return {count, fmaf(gap, share, a.mean),
            fmaf(a.count * share * gap, gap, a.squares + b.squares)};
}

// Every lane gets the result for its group of `lanes` neighbouring lanes.
static __device__ moments lanes_join(moments own, unsigned lanes)
{
    for (unsigned stride = 1; stride < WARP && stride < lanes; stride *= 2) {
        const moments other = {__shfl_xor_sync(ALL_LANES, own.count, stride),
                               __shfl_xor_sync(ALL_LANES, own.mean, stride),
                               __shfl_xor_sync(ALL_LANES, own.squares, stride)};
        const bool lower = (threadIdx.x & stride) == 0; // one order, so both get the same bits
        own = join(lower ? own : other, lower ? other : own);
    }
    return own;
}

// Every thread gets the result for its row, which has a part of a warp, a warp, or the block.
static __device__ moments row_join(moments own)
{
    __shared__ moments of_warp[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warps = blockDim.x / WARP;
    own = lanes_join(own, blockDim.x);
    if (warps <= 1)
        return own;
    if (lane == 0)
        of_warp[threadIdx.x / WARP] = own;
    __syncthreads(); // every warp's result is written before any is read
    return lanes_join(lane < warps ? of_warp[lane] : moments{}, WARP);
}

// These elements are in registers, so two passes over them cost no loads.
template <class V> static __device__ moments moments_of(V x)
{
    moments own = {V::WIDTH, 0.0f, 0.0f};
    for (int i = 0; i < V::WIDTH; i++)
        own.mean = fmaf(element(x, i), 1.0f / V::WIDTH, own.mean);
    for (int i = 0; i < V::WIDTH; i++)
        own.squares = fmaf(element(x, i) - own.mean, element(x, i) - own.mean, own.squares);
    return own;
}

template <class V, class T>
static __global__ void __launch_bounds__(MAX_BLOCK)
    norm_rows(matrix<T> m, const V *weights, const V *biases, float eps)
{
    const row<V> r = own_row<V>(m);
    moments all = {};
#pragma unroll 1
    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        all = join(all, moments_of(r.in[i]));
    all = row_join(all);
    const float scale = rsqrtf(fmaf(all.squares, __fdividef(1.0f, all.count), eps));

#pragma unroll 1
    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x) {
        const V x = r.in[i], w = weights != NULL ? weights[i] : filled<V>(1.0f);
        const V bias = biases != NULL ? biases[i] : filled<V>(0.0f);
        float y[V::WIDTH];
        for (int k = 0; k < V::WIDTH; k++)
            y[k] = fmaf((element(x, k) - all.mean) * scale, element(w, k), element(bias, k));
        store(&r.out[i], y);
    }
}

template <class V, class T>
static void launch_as(struct launch on, matrix<T> m, const T *weights, const T *biases, float eps)
{
    const dim3 block = block_for(on, divide_up(m.cols, LOADS * V::WIDTH));
    norm_rows<<<divide_up(m.rows, block.y), block, 0, on.stream>>>(m, (const V *)weights,
                                                                   (const V *)biases, eps);
}

// Only the length of the rows chooses the order of the additions, as in step 19.
template <class T>
static void launch_norm(struct launch on, matrix<T> m, const T *weights, const T *biases, float eps)
{
    if (m.cols % wide<T>::WIDTH != 0)
        launch_as<narrow<T, 1>>(on, m, weights, biases, eps);
    else if (!is_aligned(m) || ((uintptr_t)weights | (uintptr_t)biases) % 16 != 0)
        launch_as<narrow<T>>(on, m, weights, biases, eps);
    else
        launch_as<wide<T>>(on, m, weights, biases, eps);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    const bf16 *const weights = (const bf16 *)job->b;
    if (job->n > 0)
        launch_norm(launch_of(job), matrix_of(job), weights, weights + job->cols, 1e-6f);
}

extern "C" const struct step THIS_STEP = {
    .title = "LayerNorm by Welford's method",
    .problem = &layer_norm_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};

#else // the library

template <class T>
static cudaError_t layer_norm(matrix<T> m, const T *weights, const T *biases, float eps,
                              cudaStream_t stream)
{
    if (!is_valid(m) || !is_parameter(weights, m) || !is_parameter(biases, m) || !(eps >= 0.0f))
        return cudaErrorInvalidValue;
    if (m.rows > 0 && m.cols > 0)
        launch_norm(launch_in(stream, MAX_BLOCK), m, weights, biases, eps);
    return cudaGetLastError();
}

cudaError_t reduce_layer_norm_f32(const float *in, size_t in_stride, float *out, size_t out_stride,
                                  size_t rows, size_t cols, const float *weights,
                                  const float *biases, float eps, cudaStream_t stream)
{
    return layer_norm<float>({in, in_stride, out, out_stride, rows, cols}, weights, biases, eps,
                             stream);
}

cudaError_t reduce_layer_norm_f16(const __half *in, size_t in_stride, __half *out,
                                  size_t out_stride, size_t rows, size_t cols,
                                  const __half *weights, const __half *biases, float eps,
                                  cudaStream_t stream)
{
    return layer_norm<__half>({in, in_stride, out, out_stride, rows, cols}, weights, biases, eps,
                              stream);
}

cudaError_t reduce_layer_norm_bf16(const bf16 *in, size_t in_stride, bf16 *out, size_t out_stride,
                                   size_t rows, size_t cols, const bf16 *weights,
                                   const bf16 *biases, float eps, cudaStream_t stream)
{
    return layer_norm<bf16>({in, in_stride, out, out_stride, rows, cols}, weights, biases, eps,
                            stream);
}

#endif
