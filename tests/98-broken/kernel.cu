// A dot product with the flaw that the environment variable FLAW names, for testing the checker.
#include "step.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum flaw {
    NONE,
    DROPS,
    DOUBLES,
    SWAPS,
    NOT_A_NUMBER,
    OVERRUNS,
    ONCE,
    ADDS,
    DIRTY,
    SPOILS,
    COARSE
};

static const char *const names[] = {"none", "drops", "doubles", "swaps",  "nan",   "overruns",
                                    "once", "adds",  "dirty",   "spoils", "coarse"};

static __global__ void dot(float *a, const float *b, size_t n, unsigned *state, float *out,
                           enum flaw flaw)
{
    double sum = 0;
    for (size_t i = 0; i + (flaw == DROPS) < n; i++)
        sum += (double)a[i] * b[flaw == SWAPS ? n - 1 - i : i];
    if (flaw == DOUBLES && n > 0)
        sum += a[n - 1] * b[n - 1];
    if (flaw == COARSE) // right on integers, as half precision would be
        sum = round(sum * 1024) / 1024;
    if (flaw != ONCE)
        *out = flaw == NOT_A_NUMBER ? NAN : flaw == ADDS ? *out + (float)sum : (float)sum;
    if (flaw == OVERRUNS)
        out[1] = 0;
    if (flaw == DIRTY)
        *state = 1;
    if (flaw == SPOILS && n > 0)
        a[0] += 1;
}

static void run(const struct job *job)
{
    static unsigned calls;
    const char *const name = getenv("FLAW");
    int flaw = COARSE;
    while (flaw > NONE && (name == NULL || strcmp(name, names[flaw]) != 0))
        flaw--;
    if (flaw == ONCE && calls++ == 0)
        flaw = NONE;
    dot<<<1, 1>>>((float *)job->a, (const float *)job->b, job->n, (unsigned *)job->state,
                  (float *)job->out, (enum flaw)flaw);
}

static size_t state_bytes(const struct job *)
{
    return sizeof(unsigned);
}

extern "C" const struct step THIS_STEP = {
    .title = "Broken",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = ANY_BLOCK,
    .state_bytes = state_bytes,
};
