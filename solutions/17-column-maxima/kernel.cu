// Exercise 17: the maximum of each column.
#include "step.h"

enum { FOLD = 16 }; // the rows that one pass turns into one

// `width` is a whole number of rows, so each thread stays in one column.
static __global__ void fold_rows(const float *a, size_t n, size_t width, float *out)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= width)
        return;
    float most = -INFINITY;
    for (size_t i = thread; i < n; i += width)
        most = fmaxf(most, a[i]);
    out[thread] = most;
}

static void fold(const struct job *job, const float *from, size_t rows, float *to, size_t kept)
{
    const size_t width = kept * job->cols, blocks = (width + job->block - 1) / job->block;
    if (blocks > 0) // a launch of no blocks is an error
        fold_rows<<<blocks, job->block>>>(from, rows * job->cols, width, to);
}

extern "C" void run(const struct job *job)
{
    const float *from = (const float *)job->a;
    float *to = (float *)job->scratch;
    size_t rows = job->rows;
    while (rows > FOLD) {
        const size_t kept = (rows + FOLD - 1) / FOLD;
        fold(job, from, rows, to, kept);
        from = to;
        to += kept * job->cols;
        rows = kept;
    }
    fold(job, from, rows, (float *)job->out, 1);
}
