// Step 21: the softmax of long rows, such as the logits of a vocabulary. Read cluster.cu first.
//
// The last trick is for the longest rows: a thread holds twice as much, so that blocks stay small.
#include "../shared/batches.cuh"
#include "mailbox.cuh"

enum { BLOCK = 640, PART = 8192 }; // a row gets a block for each part of this many columns

// A thread holds that many elements in registers, and needs about 16 registers more.
static constexpr __host__ __device__ unsigned largest_block(int held)
{
    return held == 32 ? BLOCK : 384;
}

// Step 19's kernel, on a part of the row. Two of the largest blocks must fit in a multiprocessor.
template <class V, int HELD, class T>
static __global__ void TWO_PER_SM(largest_block(HELD)) softmax_rows(matrix<T> m, size_t length)
{
    enum { LOADS = HELD / V::WIDTH, LANES = WARP };
    __shared__ mailbox box;
    open_mailbox(&box);
    const row<V> r = from(own_part<V>(m, length), first_vector<LOADS, LANES>());
    const ptrdiff_t step = LOADS * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        all = join(all, read_batch<LOADS, LANES>(from(r, i)).own);
    const auto held = read_batch<LOADS, LANES>(r);
    all = exchange(&box, row_join(join(all, held.own)));

    write_batch<LOADS, LANES>(r, held, all);
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        write_batch<LOADS, LANES>(from(r, i), read_batch<LOADS, LANES>(from(r, i)), all);
}

template <int HELD, class T> static void launch_holding(struct launch on, matrix<T> m)
{
    const auto kernel = m.cols % wide<T>::WIDTH != 0 ? softmax_rows<narrow<T, 1>, HELD, T>
                        : is_aligned(m)              ? softmax_rows<wide<T>, HELD, T>
                                                     : softmax_rows<narrow<T>, HELD, T>;
    on.block = min(on.block, largest_block(HELD));
    const unsigned blocks = cluster_size(kernel, divide_up(m.cols, PART), on.block);
    const size_t threads = divide_up(part_length(m.cols, blocks), HELD);
    launch_clusters(on, kernel, m, blocks, whole_warps(on, threads));
}

// Only the length of the rows chooses the order of the additions, as in step 19.
template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    if (m.cols <= MAX_CLUSTER * PART)
        launch_holding<32>(on, m);
    else
        launch_holding<64>(on, m);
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

#else // the library

enum { LONGEST_SHORT = 12288 }; // up to this length, step 19 is as fast

template <class T, class Short>
static cudaError_t softmax(matrix<T> m, Short short_softmax, cudaStream_t stream)
{
    if (m.rows == 0 || m.cols <= LONGEST_SHORT || !is_valid(m) ||
        !runs_as_sm_90(softmax_rows<wide<T>, 32, T>))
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
