// Step 19's idea alone: online softmax, with the row held in registers.
//
// One reduction, of (max, sum) pairs, finds both numbers that the softmax needs. Each thread keeps
// its elements meanwhile, so a row is read only once. summary.cuh has the operator.
#include "../shared/rows.cuh"
#include "../shared/summary.cuh"

enum { HELD = 16 }; // elements in each thread's registers

static __device__ bf16 probability(float x, summary all)
{
    return (bf16)(expf(x - all.max) / all.sum);
}

// A block for each row. Whatever its threads cannot hold, they read twice.
static __global__ void __launch_bounds__(MAX_BLOCK) softmax_rows(matrix<bf16> m)
{
    const bf16 *const in = &m.in[blockIdx.x * m.in_stride];
    bf16 *const out = &m.out[blockIdx.x * m.out_stride];
    const size_t rest = threadIdx.x + HELD * blockDim.x;

    float held[HELD];
    for (unsigned k = 0, col = threadIdx.x; k < HELD; k++, col += blockDim.x)
        held[k] = col < m.cols ? (float)in[col] : -INFINITY;

    summary all = no_elements();
    for (unsigned k = 0; k < HELD; k++)
        all = join(all, {held[k], 1.0f}); // one element is its own maximum, and exp(0) is 1
    for (size_t col = rest; col < m.cols; col += blockDim.x)
        all = join(all, {(float)in[col], 1.0f});
    all = row_join(all);

    for (unsigned k = 0, col = threadIdx.x; k < HELD; k++, col += blockDim.x)
        if (col < m.cols)
            out[col] = probability(held[k], all);
    for (size_t col = rest; col < m.cols; col += blockDim.x)
        out[col] = probability((float)in[col], all);
}

static void run(const struct job *job)
{
    const unsigned block = whole_warps(launch_of(job), divide_up(job->cols, HELD));
    if (job->n > 0)
        softmax_rows<<<job->rows, block>>>(matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Online softmax: the idea alone",
    .problem = &softmax_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
};
