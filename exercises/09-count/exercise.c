// What exercise 09 asks: a count of the places where a[i] > b[i].
#include "exercise/problems.h"

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, rows * cols, sizeof(long long), 1};
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a, *const b = sample->b;
    for (size_t i = 0; i < sample->cols; i++)
        want->value += a[i] > b[i];
}

static const struct problem problem = {
    .name = "count",
    .element = sizeof(float),
    .data = FLOAT_DATA,
    .layout = layout,
    .fill = fill_two_vectors,
    .reference = reference,
    .answer = long_long_answer,
    .shown = TRIALS(vector_shown),
};

const struct exercise exercise = {
    .step = {"Count with one atomic per block", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets = {FEW_ATOMICS(COUNTED_BLOCKS)},
};
