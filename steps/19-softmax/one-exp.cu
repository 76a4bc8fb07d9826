// Step 19's first trick: one exp per element, where online.cu needs three.
//
// A thread finds the maximum of its batch first. It then keeps exp(x - max) in place of x.
#include "../shared/rows.cuh"
#include "../shared/summary.cuh"

enum { HELD = 16 }; // elements in each thread's registers

// What a thread has in its registers at one time. Its elements lie blockDim.x columns apart.
struct batch {
    float terms[HELD]; // exp(x - own.max)
    summary own;
};

// Reads the batch that starts at in[0], of a row that has `left` elements from there on.
static __device__ batch read_batch(const bf16 *in, ptrdiff_t left)
{
    const int end = min(left, (ptrdiff_t)HELD * blockDim.x), stride = blockDim.x;
    batch b = {{}, no_elements()};
    for (int k = 0; k < HELD; k++) { // exp(-inf) is 0, so the padding adds nothing
        b.terms[k] = k * stride < end ? (float)in[k * stride] : -INFINITY;
        b.own.max = fmaxf(b.own.max, b.terms[k]);
    }
    for (int k = 0; k < HELD; k++) {
        b.terms[k] = __expf(b.terms[k] - b.own.max);
        b.own.sum += b.terms[k];
    }
    return b;
}

// One factor moves a batch's terms to the row's maximum, and divides them by the row's sum.
static __device__ void write_batch(bf16 *out, ptrdiff_t left, batch b, summary all)
{
    const int end = min(left, (ptrdiff_t)HELD * blockDim.x), stride = blockDim.x;
    const float factor = __fdividef(__expf(b.own.max - all.max), all.sum);
    for (int k = 0; k < HELD; k++)
        if (k * stride < end)
            out[k * stride] = (bf16)(b.terms[k] * factor);
}

// A block for each row. A thread holds its first batch, and reads any others twice.
static __global__ void __launch_bounds__(MAX_BLOCK) softmax_rows(matrix<bf16> m)
{
    const bf16 *const in = &m.in[blockIdx.x * m.in_stride];
    bf16 *const out = &m.out[blockIdx.x * m.out_stride];
    const ptrdiff_t length = m.cols, first = threadIdx.x, step = HELD * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = first + step; i < length; i += step)
        all = join(all, read_batch(in + i, length - i).own);
    const auto held = read_batch(in + first, length - first);
    all = row_join(join(all, held.own));

    write_batch(out + first, length - first, held, all);
#pragma unroll 1
    for (ptrdiff_t i = first + step; i < length; i += step)
        write_batch(out + i, length - i, read_batch(in + i, length - i), all);
}

static void run(const struct job *job)
{
    const unsigned block = whole_warps(launch_of(job), divide_up(job->cols, HELD));
    if (job->n > 0)
        softmax_rows<<<job->rows, block>>>(matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Online softmax, with one exp per element",
    .problem = &softmax_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
};
