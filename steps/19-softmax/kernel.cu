// Step 19: the softmax of each row. out[c] = exp(in[c] - max) / sum. Read online.cu first.
//
// The last trick is for short rows: each gets only a part of a warp, and a block takes several.
#include "../shared/rows.cuh"
#include "../shared/summary.cuh"

// What a thread has in its registers at one time. Its vectors lie blockDim.x apart.
template <class V, int LOADS> struct batch {
    float terms[LOADS][V::WIDTH]; // exp(x - own.max)
    summary own;
};

// Reads the batch that starts at in[0], of a row that has `left` vectors from there on.
template <int LOADS, class V>
static __device__ batch<V, LOADS> read_batch(const V *in, ptrdiff_t left)
{
    const int end = min(left, (ptrdiff_t)LOADS * blockDim.x), stride = blockDim.x;
    batch<V, LOADS> b = {{}, no_elements()};
    V x[LOADS];
    for (int k = 0; k < LOADS; k++) // exp(-inf) is 0, so the padding adds nothing
        x[k] = k * stride < end ? in[k * stride] : filled<V>(-INFINITY);
    for (int k = 0; k < LOADS; k++)
        for (int i = 0; i < V::WIDTH; i++)
            b.own.max = fmaxf(b.own.max, element(x[k], i));
    for (int k = 0; k < LOADS; k++)
        for (int i = 0; i < V::WIDTH; i++) {
            b.terms[k][i] = __expf(element(x[k], i) - b.own.max);
            b.own.sum += b.terms[k][i];
        }
    return b;
}

// One factor moves a batch's terms to the row's maximum, and divides them by the row's sum.
template <int LOADS, class V>
static __device__ void write_batch(V *out, ptrdiff_t left, batch<V, LOADS> b, summary all)
{
    const int end = min(left, (ptrdiff_t)LOADS * blockDim.x), stride = blockDim.x;
    const float factor = __fdividef(__expf(b.own.max - all.max), all.sum);
    for (int k = 0; k < LOADS; k++) {
        for (int i = 0; i < V::WIDTH; i++)
            b.terms[k][i] *= factor;
        if (k * stride < end)
            store(&out[k * stride], b.terms[k]);
    }
}

// A thread holds its first batch, and reads any others twice.
template <class V, int LOADS, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1) softmax_rows(matrix<T> m)
{
    const V *const in = own_row<V>(m).in;
    V *const out = own_row<V>(m).out;
    const ptrdiff_t length = own_row<V>(m).length, first = threadIdx.x, step = LOADS * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = first + step; i < length; i += step)
        all = join(all, read_batch<LOADS>(in + i, length - i).own);
    const auto held = read_batch<LOADS>(in + first, length - first);
    all = row_join(join(all, held.own));

    write_batch(out + first, length - first, held, all);
#pragma unroll 1
    for (ptrdiff_t i = first + step; i < length; i += step)
        write_batch(out + i, length - i, read_batch<LOADS>(in + i, length - i), all);
}

template <class V, int LOADS, class T> static void launch_as(struct launch on, matrix<T> m)
{
    const dim3 block = block_for(on, divide_up(m.cols, LOADS * V::WIDTH));
    softmax_rows<V, LOADS><<<divide_up(m.rows, block.y), block, 0, on.stream>>>(m);
}

// A row at another address gets narrow loads, but the same order of additions, so the same bits.
template <int LOADS, class T> static void launch_vectors(struct launch on, matrix<T> m)
{
    return is_aligned(m) ? launch_as<wide<T>, LOADS>(on, m) : launch_as<narrow<T>, LOADS>(on, m);
}

// Only the length of the rows chooses the order. Tiny rows would leave a large batch mostly empty.
template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    if (m.cols % wide<T>::WIDTH == 0)
        return m.cols <= 64 ? launch_vectors<1>(on, m) : launch_vectors<4>(on, m);
    return m.cols <= 256 ? launch_as<narrow<T, 1>, 8>(on, m) : launch_as<narrow<T, 1>, 16>(on, m);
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

#else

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
