// What exercise 23 asks: the LayerNorm of each column. b holds a weight for each row, and then a
// bias for each.
#include "exercise/problems.h"

#include <math.h>

enum { ROWS = 72, COLS = 128, SECTORS = ROWS * COLS / 8 };
enum { VARIED, NARROW, CONSTANT, NEAR_1000, LARGE, LARGE_CONSTANT, USUAL };

static const double EPSILON = 1e-5;

static const struct {
    float centre, spread;
} kinds[] = {[VARIED] = {48, 16},     [NARROW] = {0, 0.003f}, [CONSTANT] = {3.3f, 0},
             [NEAR_1000] = {1000, 1}, [LARGE] = {0, 1e12f},   [LARGE_CONSTANT] = {0x1p30f, 0},
             [USUAL] = {0, 1}};

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 2 * rows, rows * cols * sizeof(float), rows * cols};
}

// In the first kind, neighbouring columns differ in mean and in variance. The signs take turns, so
// that no variance is small beside its mean.
static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a, *const b = sample->b;
    for (size_t i = 0; i < sample->rows * sample->cols; i++) {
        a[i] = kinds[sample->data].centre + kinds[sample->data].spread * random_signed(random);
        if (sample->data == VARIED)
            a[i] = (i / sample->cols % 2 == 0 ? a[i] : -a[i]) * (float)(1 + i % sample->cols % 5) +
                   (float)(i % sample->cols % 3 * 16);
    }
    for (size_t row = 0; row < sample->rows; row++) {
        b[row] = 1 + random_signed(random) / 2;
        b[sample->rows + row] = random_signed(random);
    }
}

// The mean's error grows with the size of the values. It moves the normalised value directly, and
// again through the variance.
static void normalise_column(const struct sample *sample, size_t col, struct expected *want)
{
    const float *const x = (const float *)sample->a + col, *const b = sample->b;
    const size_t rows = sample->rows, cols = sample->cols;
    struct expected mean = {0, 0};
    double variance = 0;
    for (size_t row = 0; row < rows; row++)
        add_term(&mean, x[row * cols] / (double)rows);
    for (size_t row = 0; row < rows; row++)
        variance += (x[row * cols] - mean.value) * (x[row * cols] - mean.value) / (double)rows;

    // But no method gets the mean of one or two equal values wrong.
    if (sample->data == LARGE_CONSTANT && rows <= 2)
        mean.magnitude = 0;

    const double scale = 1 / sqrt(variance + EPSILON);
    for (size_t row = 0; row < rows; row++) {
        const double normal = (x[row * cols] - mean.value) * scale;
        const double weight = b[row], bias = b[rows + row];
        want[row * cols + col] = (struct expected){
            normal * weight + bias,
            (1 + fabs(normal)) * (1 + mean.magnitude * scale) * weight + fabs(bias)};
    }
}

static void reference(const struct sample *sample, struct expected *want)
{
    for (size_t col = 0; col < sample->cols; col++)
        normalise_column(sample, col, want);
}

// Enough for one thread to add a whole column.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    (void)data;
    return rounding(job->rows + 32, SIGNED);
}

static const struct trial shown[] = {{.rows = 768, .cols = 3136}, {.rows = 96, .cols = 200704}};

static const struct problem problem = {
    .name = "layer-norm",
    .matrix = true,
    .element = sizeof(float),
    .data = {[VARIED] = "columns of different means and variances",
             [NARROW] = "values up to 0.003",
             [CONSTANT] = "constant columns",
             [NEAR_1000] = "values near 1000",
             [LARGE] = "values up to 1e12",
             [LARGE_CONSTANT] = "constant columns of large values",
             [USUAL] = "signed floats"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .large_output = true,
    .shown = TRIALS(shown),
};

static const struct trial trials[] = {{9, 32, .block = 0},
                                      {70, 2, .block = 1024},
                                      {3, 200, .block = 32, .sms = 1, .blocks_per_sm = 2}};

static size_t scratch_bytes(const struct job *job)
{
    return usual_bytes(job) + (job->rows + 32) * job->cols * sizeof(float);
}

const struct exercise exercise = {
    .step = {"LayerNorm over the channels of an image", &problem, .block = BLOCK,
             .accepts = WHOLE_WARPS, .scratch_bytes = scratch_bytes},
    .trials = TRIALS(trials),
    .counted = {.rows = ROWS, .cols = COLS},
    .budgets = {BUDGET(sectors, 0, 8 * SECTORS,
                       "Let neighbouring lanes take neighbouring columns, in loads and stores.")},
    .advice =
        {
            [VARIED] = "Each column has its own mean and variance, both over job->rows. Each row "
                       "has its own weight and bias.",
            [NARROW] = "The variance is smaller than 1e-5 here. Add the two inside the root.",
            [CONSTANT] = "The variance is 0 here. Can yours come out negative?",
            [NEAR_1000] = "The mean of the squares minus the square of the mean leaves only "
                          "rounding errors here.",
            [LARGE_CONSTANT] = "Subtract the mean before you scale. Otherwise the bias is lost "
                               "between two huge products.",
        },
};
