// Step 19's first trick: one exp per element, where online.cu needs three.
//
// A thread finds the maximum of its batch first. It then keeps exp(x - max) in place of x.
#include "../shared/rows.cuh"
#include "../shared/summary.cuh"

enum { LOADS = 16, LANES = WARP }; // a thread's batch: how many elements, and how far apart

// What a thread has in its registers at one time.
struct batch {
    float terms[LOADS]; // exp(x - own.max)
    summary own;
};

// Reads the batch at the start of r.
static __device__ batch read_batch(row<bf16> r)
{
    batch b = {{}, no_elements()};
    const int end = min(r.length, (ptrdiff_t)LOADS * LANES);
    for (int k = 0; k < LOADS; k++) { // exp(-inf) is 0, so the padding adds nothing
        b.terms[k] = k * LANES < end ? (float)r.in[k * LANES] : -INFINITY;
        b.own.max = fmaxf(b.own.max, b.terms[k]);
    }
    for (int k = 0; k < LOADS; k++) {
        b.terms[k] = fast_exp(b.terms[k] - b.own.max);
        b.own.sum += b.terms[k];
    }
    return b;
}

// One factor moves a batch's terms to the row's maximum, and divides them by the row's sum.
static __device__ void write_batch(row<bf16> r, batch b, summary all)
{
    const int end = min(r.length, (ptrdiff_t)LOADS * LANES);
    const float factor = __fdividef(fast_exp(b.own.max - all.max), all.sum);
    for (int k = 0; k < LOADS; k++)
        if (k * LANES < end)
            r.out[k * LANES] = (bf16)(b.terms[k] * factor);
}

// A thread holds its first batch, and reads any others twice.
static __global__ void __launch_bounds__(MAX_BLOCK) softmax_rows(matrix<bf16> m)
{
    const bf16 *const in = &m.in[blockIdx.x * m.in_stride];
    bf16 *const out = &m.out[blockIdx.x * m.out_stride];
    const row<bf16> r = from(row<bf16>{in, out, (ptrdiff_t)m.cols}, first_vector<LOADS, LANES>());
    const ptrdiff_t step = LOADS * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        all = join(all, read_batch(from(r, i)).own);
    const auto held = read_batch(r);
    all = row_join(join(all, held.own));

    write_batch(r, held, all);
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        write_batch(from(r, i), read_batch(from(r, i)), all);
}

static void run(const struct job *job)
{
    const unsigned block = whole_warps(launch_of(job), divide_up(job->cols, LOADS));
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
