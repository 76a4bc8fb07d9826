// What exercise 15 asks: the mean and the variance, as two floats.
#include "exercise/problems.h"

#include <math.h>

enum { MEAN, VARIANCE, ANSWERS };
enum { RISING, NEAR_1000, OUTLIER_FIRST, OUTLIER_LAST, NEAR_0 };
enum { N = COUNTED_N / 2, BYTES = N * sizeof(float) };

static const float OUTLIER = 1.2345e6f;

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, ANSWERS * sizeof(float), ANSWERS};
}

static bool has_outlier(const struct sample *sample)
{
    return sample->cols > 0 && (sample->data == OUTLIER_FIRST || sample->data == OUTLIER_LAST);
}

// Where the values rise, the parts of the vector have different means, which a merge must count.
static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    const size_t n = sample->cols;
    const float centre = sample->data <= NEAR_1000 ? 1000 : 0;
    const float rise = sample->data == RISING ? 16 : 0;
    for (size_t i = 0; i < n; i++)
        a[i] = centre + rise * (float)i / (float)n + random_signed(random);
    if (has_outlier(sample))
        a[sample->data == OUTLIER_FIRST ? 0 : n - 1] = OUTLIER;
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    const double n = (double)sample->cols;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(&want[MEAN], a[i] / n);
    const double mean = want[MEAN].value;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(&want[VARIANCE], (a[i] - mean) * (a[i] - mean) / n);

    // A mean held in a float is rounded, which moves each square by about the mean's error times
    // the deviation. The formula that cancels is off by its error times the mean itself.
    want[VARIANCE].magnitude += fabs(mean) * sqrt(want[VARIANCE].value) / 8;

    // A merge may start from the outlier, and step from there to the mean.
    want[MEAN].magnitude += has_outlier(sample) ? OUTLIER : 0;
}

// A merge rounds several times.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    (void)data;
    return rounding(4 * grid_depth(job, job->n), SIGNED);
}

static const struct problem problem = {
    .name = "mean-variance",
    .element = sizeof(float),
    .data = {[RISING] = "rising values near 1000",
             [NEAR_1000] = "values near 1000",
             [OUTLIER_FIRST] = "values that start with an outlier",
             [OUTLIER_LAST] = "values that end with an outlier",
             [NEAR_0] = "values near 0"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .shown = TRIALS(vector_shown),
};

static const char NO_SHIFT[] =
    "Subtracting one element from the others helps only if it happens to lie near the mean.";

const struct exercise exercise = {
    .step = {"Mean and variance in one pass", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .counted = {.rows = 1, .cols = N},
    .budgets = {BUDGET(loaded_bytes, 0, BYTES + BYTES / 2,
                       "Load each element once, into a variable.")},
    .advice = {[OUTLIER_FIRST] = NO_SHIFT, [OUTLIER_LAST] = NO_SHIFT},
};
