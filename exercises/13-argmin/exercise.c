// What exercise 13 asks: the last index of the least element.
#include "exercise/problems.h"

#include <math.h>

enum { TIES, LEAST_LAST, INFINITE, HUGE_VALUES, DISTINCT };

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, sizeof(long long), 1};
}

static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    for (size_t i = 0; i < sample->cols; i++)
        a[i] = sample->data == TIES          ? (float)(1 + random_below(random, 5))
               : sample->data == INFINITE    ? INFINITY
               : sample->data == HUGE_VALUES ? near_largest(random)
                                             : random_signed(random);
    if (sample->data == LEAST_LAST && sample->cols > 0)
        a[sample->cols - 1] = -2;
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    size_t best = 0;
    for (size_t i = 1; i < sample->cols; i++)
        if (a[i] <= a[best])
            best = i;
    want->value = sample->cols > 0 ? (double)best : -1;
}

static const struct problem problem = {
    .name = "argmin",
    .element = sizeof(float),
    .data = {[TIES] = "values with many ties",
             [LEAST_LAST] = "floats whose smallest comes last",
             [INFINITE] = "infinities",
             [HUGE_VALUES] = "floats near FLT_MAX",
             [DISTINCT] = "signed floats"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = long_long_answer,
    .shown = TRIALS(vector_shown),
};

const struct exercise exercise = {
    .step = {"Argmin with ties", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .counted = {.rows = 1, .cols = COUNTED_N / 2},
    .budgets = {FEW_ATOMICS(COUNTED_BLOCKS)},
};
