// A dot product for each row. a: rows x cols. b: cols. out: rows. All floats, or all doubles.
// The dot product of two vectors is the case of one row.
#include "floats.h"

#include <string.h>

enum { ZEROS = 2 }; // takes SIGNED's place, which moves to the end

struct layout dot_layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, cols, rows * sizeof(float), rows};
}

void dot_fill(const struct sample *sample, struct random *random)
{
    fill_terms(sample->a, sample->rows * sample->cols, sample->cols, sample->data, random);
    fill_factors(sample->b, sample->cols, sample->cols, sample->data, random);
}

// A partial sum of exactly 0 must not be mistaken for a missing one.
static void fill(const struct sample *sample, struct random *random)
{
    if (sample->data != ZEROS)
        dot_fill(sample, random);
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *a = sample->a, *const b = sample->b;
    for (size_t row = 0; row < sample->rows; row++)
        for (size_t col = 0; col < sample->cols; col++)
            add_term(&want[row], (double)*a++ * b[col]);
}

struct tolerance grid_rounding(const struct job *job, unsigned data)
{
    return rounding(grid_depth(job, job->n), data);
}

struct tolerance row_rounding(const struct job *job, unsigned data)
{
    return rounding(team_depth(job, job->cols), data);
}

static struct layout layout_double(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, cols, rows * sizeof(double), rows};
}

// Turns floats into doubles in place, from the end. Inexact data gets all 53 bits, so that a float
// anywhere in the kernel fails the check.
static void widen(char *memory, size_t count, unsigned data)
{
    for (size_t i = count; i-- > 0;) {
        float narrow;
        memcpy(&narrow, memory + i * sizeof narrow, sizeof narrow);
        const double wide = data == EXACT ? narrow : narrow * 0.9;
        memcpy(memory + i * sizeof wide, &wide, sizeof wide);
    }
}

static void fill_double(const struct sample *sample, struct random *random)
{
    fill(sample, random);
    widen(sample->a, sample->rows * sample->cols, sample->data);
    widen(sample->b, sample->cols, sample->data);
}

static void reference_double(const struct sample *sample, struct expected *want)
{
    const double *a = sample->a, *const b = sample->b;
    for (size_t row = 0; row < sample->rows; row++)
        for (size_t col = 0; col < sample->cols; col++)
            add_term(&want[row], *a++ * b[col]);
}

static double answer_double(const void *out, size_t i)
{
    return ((const double *)out)[i];
}

// The reference is a plain loop in the same precision, so its own error is allowed for too.
static struct tolerance tolerance_double(const struct job *job, unsigned data)
{
    const struct tolerance of_floats = rounding(team_depth(job, job->cols) + job->cols, data);
    return (struct tolerance){.share = of_floats.share * DBL_EPSILON / FLT_EPSILON};
}

// Each number of lanes per row, both sides of the limit for a short row, and several blocks per
// row.
static const struct trial checked[] = {
    {.rows = 40, .cols = 12},
    {.rows = 21, .cols = 17},
    {.rows = 19, .cols = 47},
    {.rows = 11, .cols = 384},
    {.rows = 11, .cols = 385},
    {.rows = 9, .cols = 784},
    {.rows = 1, .cols = 65536, .block = 64},
    {.rows = 3, .cols = 4096, .sms = 1, .blocks_per_sm = 1},
    {.rows = 2, .cols = 10000},
    {.rows = 1, .cols = 20011},
    {.rows = 64, .cols = 65536},
    {.rows = 600, .cols = 20011, .block = 64},
};
static const struct trial shown[] = {{.rows = 128, .cols = 784}, {.rows = 8192, .cols = 4096}};

#define DOT_DATA .data = {"small integers", "positive floats", "zeros", "signed floats"}

const struct problem dot_problem = {
    .name = "dot",
    OF_TWO_VECTORS(float),
    DOT_DATA,
    .fill = fill,
    .reference = reference,
    .tolerance = grid_rounding,
    .simulated = {.rows = 1, .cols = 1 << 16},
    .benched = TRIALS(vector_benched),
    .on_random_shapes = {"step09"},
};

#define ROW_DOTS                                                                                   \
    .matrix = true, DOT_DATA, .checked = TRIALS(checked), .shown = TRIALS(shown),                  \
    .simulated = {.rows = 128, .cols = 784}

const struct problem row_dots_problem = {
    .name = "row-dots",
    ROW_DOTS,
    .element = sizeof(float),
    .layout = dot_layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = row_rounding,
    .benched = TRIALS(matrix_benched),
    .on_random_shapes = {"step12"},
};

const struct problem row_dots_double_problem = {
    .name = "row-dots-double",
    ROW_DOTS,
    .element = sizeof(double),
    .layout = layout_double,
    .fill = fill_double,
    .reference = reference_double,
    .answer = answer_double,
    .tolerance = tolerance_double,
    .benched = TRIALS(shown),
};
