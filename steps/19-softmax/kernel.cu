// Step 19: the softmax of each row. out[c] = exp(in[c] - max) / sum. Read online.cu first.
//
// The last trick is for short rows: each gets only a part of a warp, and a block takes several.
#include "../shared/batches.cuh"

// A thread holds its first batch, and reads any others twice.
template <class V, int LOADS, int LANES, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1) softmax_rows(matrix<T> m)
{
    const row<V> r = from(own_row<V>(m), first_vector<LOADS, LANES>());
    const ptrdiff_t step = LOADS * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        all = join(all, read_batch<LOADS, LANES>(from(r, i)).own);
    const auto held = read_batch<LOADS, LANES>(r);
    all = row_join(join(all, held.own));

    write_batch<LOADS, LANES>(r, held, all);
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        write_batch<LOADS, LANES>(from(r, i), read_batch<LOADS, LANES>(from(r, i)), all);
}

template <class V, int LOADS, int LANES, class T>
static void launch_as(struct launch on, matrix<T> m)
{
    const dim3 block = block_for(on, divide_up(m.cols, LOADS * V::WIDTH), LANES);
    softmax_rows<V, LOADS, LANES><<<divide_up(m.rows, block.y), block, 0, on.stream>>>(m);
}

// A row at another address gets narrow loads, but the same order of additions, so the same bits.
template <int LOADS, int LANES, class T> static void launch_vectors(struct launch on, matrix<T> m)
{
    return is_aligned(m) ? launch_as<wide<T>, LOADS, LANES>(on, m)
                         : launch_as<narrow<T>, LOADS, LANES>(on, m);
}

// A row of single elements gets the fewest lanes that hold it, at 8 each, or else whole warps.
template <int LANES, class T> static void launch_singles(struct launch on, matrix<T> m)
{
    constexpr int MORE = LANES < WARP ? 2 * LANES : LANES;
    if (m.cols <= 8 * LANES)
        return launch_as<narrow<T, 1>, 8, LANES>(on, m);
    return LANES < WARP ? launch_singles<MORE>(on, m) : launch_as<narrow<T, 1>, 20, WARP>(on, m);
}

// Only the length of the rows chooses the order. A short row would leave a large batch empty.
template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    if (m.cols % wide<T>::WIDTH != 0)
        return launch_singles<1>(on, m);
    const size_t vectors = m.cols / wide<T>::WIDTH;
    return vectors <= 8    ? launch_vectors<1, 1>(on, m)
           : vectors <= 16 ? launch_vectors<2, 8>(on, m)
                           : launch_vectors<4, 8>(on, m);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_softmax(launch_of(job), matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Online softmax",
    .problem = &softmax_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};

#else // the library

template <class T> static cudaError_t softmax(matrix<T> m, cudaStream_t stream)
{
    if (!is_valid(m))
        return cudaErrorInvalidValue;
    if (m.rows > 0 && m.cols > 0)
        launch_softmax(launch_in(stream, MAX_BLOCK), m);
    return cudaGetLastError();
}

cudaError_t reduce_short_softmax_f32(const float *in, size_t in_stride, float *out,
                                     size_t out_stride, size_t rows, size_t cols,
                                     cudaStream_t stream)
{
    return softmax<float>({in, in_stride, out, out_stride, rows, cols}, stream);
}

cudaError_t reduce_short_softmax_f16(const __half *in, size_t in_stride, __half *out,
                                     size_t out_stride, size_t rows, size_t cols,
                                     cudaStream_t stream)
{
    return softmax<__half>({in, in_stride, out, out_stride, rows, cols}, stream);
}

cudaError_t reduce_short_softmax_bf16(const bf16 *in, size_t in_stride, bf16 *out,
                                      size_t out_stride, size_t rows, size_t cols,
                                      cudaStream_t stream)
{
    return softmax<bf16>({in, in_stride, out, out_stride, rows, cols}, stream);
}

#endif
