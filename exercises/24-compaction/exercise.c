// What exercise 24 asks: how many elements are not zero, and then their indices, in order.
#include "exercise/problems.h"

#include <float.h>
#include <math.h>

enum { MOSTLY_KEPT, ALL_KEPT, NONE_KEPT, FEW_KEPT, LIMITS, HALF_KEPT };

static const unsigned percent_kept[] = {[MOSTLY_KEPT] = 75, [ALL_KEPT] = 100, [NONE_KEPT] = 0,
                                        [FEW_KEPT] = 1,     [LIMITS] = 100,   [HALF_KEPT] = 50};
static const float limits[] = {-0.0f, FLT_TRUE_MIN, -FLT_TRUE_MIN, FLT_MAX, -INFINITY, NAN};

static struct layout layout(size_t rows, size_t cols)
{
    const size_t n = rows * cols;
    return (struct layout){n, 0, (1 + n) * sizeof(long long), 1 + n};
}

static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    for (size_t i = 0; i < sample->cols; i++) {
        const bool is_last = sample->data == MOSTLY_KEPT && i + 1 == sample->cols;
        if (random_below(random, 100) >= percent_kept[sample->data] && !is_last)
            continue;
        a[i] = sample->data == LIMITS ? limits[random_below(random, sizeof limits / sizeof *limits)]
                                      : copysignf(random_positive(random), random_signed(random));
    }
}

static void reference(const struct sample *sample, struct expected *want)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->cols; i++)
        if (((const float *)sample->a)[i] != 0)
            want[++count].value = (double)i;
    want[0].value = (double)count;
}

// What follows the last index is not looked at.
static double answer(const void *out, size_t i)
{
    return i == 0 || (double)i <= long_long_answer(out, 0) ? long_long_answer(out, i) : 0;
}

static const struct problem problem = {
    .name = "compaction",
    .element = sizeof(float),
    .data = {[MOSTLY_KEPT] = "floats with a few zeros",
             [ALL_KEPT] = "floats with no zeros",
             [NONE_KEPT] = "zeros",
             [FEW_KEPT] = "zeros with a few other floats",
             [LIMITS] = "the smallest and the largest floats and NaN",
             [HALF_KEPT] = "floats of which half are zero"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = answer,
    .large_output = true,
    .shown = TRIALS(moderate_shown),
};

static size_t scratch_bytes(const struct job *job)
{
    return usual_bytes(job) + 2 * job->n * sizeof(long long);
}

static const char NO_ORDER[] = "An atomic per element is slow, and keeps the order only by luck.";

const struct exercise exercise = {
    .all_or_nothing = true,
    .step = {"Stream compaction of a whole vector", &problem, .block = BLOCK,
             .accepts = WHOLE_WARPS, .scratch_bytes = scratch_bytes},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets =
        {
            BUDGET(atomics, 0, COUNTED_N / 4, NO_ORDER),
            BUDGET(shared_atomics, 0, COUNTED_N / 4, NO_ORDER),
            BUDGET(most_blocks, 2, UNLIMITED, "Share the work among several blocks."),
        },
    .advice =
        {
            [ALL_KEPT] = "In this call the blocks, and the warps of each, ran last to first. A GPU "
                         "promises no order.",
            [LIMITS] = "Keep whatever is != 0.0f. That is true of NaN and of the tiniest float, "
                       "but not of -0.0f.",
        },
    .reverse_warps = true,
};
