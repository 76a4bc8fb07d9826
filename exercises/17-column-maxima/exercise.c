// What exercise 17 asks: the maximum of each column.
#include "exercise/problems.h"

#include <math.h>

enum { ROWS = 128, COLS = 64, SECTORS = ROWS * COLS / 8 };
enum { NEGATIVE, LOWEST, ANY_SIGN };

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, cols * sizeof(float), cols};
}

// In the first kind no maximum is 0 or more, and every other column has its own in the last row.
static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    const size_t n = sample->rows * sample->cols;
    for (size_t i = 0; i < n; i++) {
        const bool wins = i + sample->cols >= n && i % sample->cols % 2 == 0;
        a[i] = random_signed(random) - (sample->data == ANY_SIGN ? 0.0f : wins ? 2.0f : 4.0f);
        if (sample->data == LOWEST)
            a[i] = i % sample->cols % 2 == 0 ? -near_largest(random) : -INFINITY;
    }
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    for (size_t col = 0; col < sample->cols; col++)
        want[col].value = -INFINITY;
    for (size_t row = 0; row < sample->rows; row++)
        for (size_t col = 0; col < sample->cols; col++)
            want[col].value = fmax(want[col].value, a[row * sample->cols + col]);
}

static const struct problem problem = {
    .name = "column-maxima",
    .matrix = true,
    .element = sizeof(float),
    .data = {[NEGATIVE] = "negative floats",
             [LOWEST] = "floats near -FLT_MAX, and -INFINITY",
             [ANY_SIGN] = "signed floats"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .shown = TRIALS(matrix_shown),
};

static const struct trial trials[] = {
    {1001, 3, .block = 0}, {300, 33, .block = 32}, {70, 2, .block = 1024}, {4500, 1, .block = 32}};

static size_t scratch_bytes(const struct job *job)
{
    return (job->rows + 32) * job->cols * sizeof(float);
}

const struct exercise exercise = {
    .step = {"The maximum of each column", &problem, .block = 128, .accepts = WHOLE_WARPS,
             .scratch_bytes = scratch_bytes},
    .trials = TRIALS(trials),
    .counted = {.rows = ROWS, .cols = COLS},
    .budgets = {BUDGET(sectors, 0, 2 * SECTORS,
                       "Let neighbouring lanes load neighbouring columns.")},
};
