// What exercise 16 asks: the softmax of each row.
#include "exercise/problems.h"

#include <math.h>

enum { OUTLIER = 3 };

static const struct {
    float centre, spread;
} kinds[] = {{1000, 4}, {-1000, 4}, {-2e38f, 1e37f}, [OUTLIER] = {0, 4}, {0, 4}};

static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    for (size_t i = 0; i < sample->rows * sample->cols; i++)
        a[i] = kinds[sample->data].centre + kinds[sample->data].spread * random_signed(random);
    const size_t cols = sample->cols;
    for (size_t row = 0; sample->data == OUTLIER && cols > 0 && row < sample->rows; row++)
        a[row * cols + (row % 2 == 0 ? cols - 1 : random_below(random, cols))] += 1000;
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    for (size_t row = 0; row < sample->rows; row++) {
        const size_t first = row * sample->cols, end = first + sample->cols;
        double most = -INFINITY, sum = 0;
        for (size_t i = first; i < end; i++)
            most = fmax(most, a[i]);
        for (size_t i = first; i < end; i++)
            sum += want[i].value = exp(a[i] - most);
        for (size_t i = first; i < end; i++)
            want[i].magnitude = want[i].value /= sum;
    }
}

// Enough for one warp per row, and for the fast __expf.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    (void)data;
    return rounding(job->cols / 32 + 128, POSITIVE);
}

static const struct problem problem = {
    .name = "softmax",
    .matrix = true,
    .element = sizeof(float),
    .data = {"values near 1000", "values near -1000", "values near -2e38",
             "one value far above the rest", "values near 0"},
    .layout = float_for_each_element,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .large_output = true,
    .shown = TRIALS(matrix_shown),
};

const struct exercise exercise = {
    .step = {"The softmax of each row", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .trials = TRIALS(long_rows),
    .counted = {.rows = 16, .cols = 384},
};
