// Step 23's baseline: a warp for each segment, however long or short that is.
#include "../shared/joins.cuh"
#include "step.h"

static __global__ void sum_segments(const float *in, const size_t *offsets, size_t segments,
                                    float *out)
{
    const size_t s = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / WARP;
    const unsigned lane = threadIdx.x % WARP;
    if (s >= segments)
        return;
    float sum = 0.0f;
    for (size_t i = offsets[s] + lane; i < offsets[s + 1]; i += WARP)
        sum += in[i];
    sum = warp_sum(sum);
    if (lane == 0)
        out[s] = sum;
}

static void run(const struct job *job)
{
    const size_t blocks = (job->segments * WARP + job->block - 1) / job->block;
    if (blocks > 0)
        sum_segments<<<blocks, job->block>>>((const float *)job->a, (const size_t *)job->b,
                                             job->segments, (float *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "Sums of segments with a warp for each",
    .problem = &segments_problem,
    .run = run,
    .block = 256,
    .accepts = FIXED_BLOCK,
    .adds_serially = true,
};
