// Beside step 13: a launch and a copy for each row, to show what that costs. Do not copy it.
//
// Unlike a step it waits for the GPU, once per row. That is the mistake.
#include "step.h"

// Runs as one block.
static __global__ void match_row(const int *row, const int *wanted, size_t cols, int *result)
{
    bool same = true;
    for (size_t col = threadIdx.x; col < cols; col += blockDim.x)
        same &= row[col] == wanted[col];
    same = __syncthreads_and(same);
    if (threadIdx.x == 0)
        *result = same;
}

static void run(const struct job *job)
{
    const int *table = (const int *)job->a, *wanted = (const int *)job->b;
    int *result = (int *)job->scratch;
    unsigned word = 0;
    for (size_t row = 0; row < job->rows; row++) {
        int match = 0;
        match_row<<<1, job->block>>>(table + row * job->cols, wanted, job->cols, result);
        cudaMemcpy(&match, result, sizeof match, cudaMemcpyDeviceToHost);
        word |= (unsigned)match << row % 32;

        if (row % 32 == 31 || row == job->rows - 1) { // the harness looks for the answer on the GPU
            cudaMemcpy((unsigned *)job->out + row / 32, &word, sizeof word, cudaMemcpyHostToDevice);
            word = 0;
        }
    }
}

static size_t scratch_bytes(const struct job *)
{
    return sizeof(int);
}

extern "C" const struct step THIS_STEP = {
    .title = "A launch and a copy for each row",
    .problem = &row_match_problem,
    .run = run,
    .block = 128,
    .accepts = FIXED_BLOCK,
    .scratch_bytes = scratch_bytes,
    .max_rows = 10000,
};
