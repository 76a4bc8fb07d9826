// Step 20's idea alone: a reduction fused with its use.
//
// The block that adds up a row's squares also scales the row. The scale never goes to global
// memory, and the second read of the row finds it in the cache.
#include "../shared/rows.cuh"

// A block for each row.
static __global__ void norm_rows(matrix<bf16> m, const bf16 *weights, float eps)
{
    const bf16 *const in = &m.in[blockIdx.x * m.in_stride];
    bf16 *const out = &m.out[blockIdx.x * m.out_stride];

    float sum = 0.0f;
    for (size_t col = threadIdx.x; col < m.cols; col += blockDim.x) {
        const float x = (float)in[col];
        sum += x * x;
    }
    const float scale = rsqrtf(row_sum(sum) / m.cols + eps);

    for (size_t col = threadIdx.x; col < m.cols; col += blockDim.x)
        out[col] = (bf16)((float)in[col] * scale * (float)weights[col]);
}

static void run(const struct job *job)
{
    const unsigned block = whole_warps(launch_of(job), job->cols);
    if (job->n > 0)
        norm_rows<<<job->rows, block>>>(matrix_of(job), (const bf16 *)job->b, 1e-6f);
}

extern "C" const struct step THIS_STEP = {
    .title = "RMSNorm in one kernel: the idea alone",
    .problem = &rms_norm_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
};
