// An argmax that gives twice the index. That is no element counted twice.
#include "step.h"

static __global__ void argmax(const float *a, size_t n, size_t *out)
{
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < n; i++)
        if (!isnan(a[i]) && (best == SIZE_MAX || a[i] > a[best]))
            best = i;
    *out = best == SIZE_MAX ? best : 2 * best;
}

static void run(const struct job *job)
{
    argmax<<<1, 1>>>((const float *)job->a, job->n, (size_t *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "Twice the index", .problem = &argmax_problem, .run = run, .block = 1};
