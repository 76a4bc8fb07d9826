// RMSNorm as vLLM specifies it: the scaled value is rounded to bf16 before it meets its weight.
#include "step.h"

#include <cuda_bf16.h>

static __global__ void norm_rows(const __nv_bfloat16 *a, const __nv_bfloat16 *weights, size_t cols,
                                 __nv_bfloat16 *out)
{
    const __nv_bfloat16 *const x = a + blockIdx.x * cols;
    double squares = 0;
    for (size_t i = 0; i < cols; i++)
        squares += (double)__bfloat162float(x[i]) * __bfloat162float(x[i]);
    const float scale = rsqrtf((float)(squares / cols) + 1e-6f);
    for (size_t i = 0; i < cols; i++) {
        const float scaled = __bfloat162float(__float2bfloat16(__bfloat162float(x[i]) * scale));
        out[blockIdx.x * cols + i] = __float2bfloat16(scaled * __bfloat162float(weights[i]));
    }
}

static void run(const struct job *job)
{
    if (job->n > 0)
        norm_rows<<<job->rows, 1>>>((const __nv_bfloat16 *)job->a, (const __nv_bfloat16 *)job->b,
                                    job->cols, (__nv_bfloat16 *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "Two roundings", .problem = &rms_norm_problem, .run = run, .block = 256};
