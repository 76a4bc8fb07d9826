// The dot product. a, b: n floats each. out: one float.
#include "floats.h"

enum { ZEROS = 2 }; // takes SIGNED's place, which moves to the end

struct layout dot_layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, rows * cols, sizeof(float), 1};
}

void dot_fill(const struct sample *sample, struct random *random)
{
    fill_terms(sample->a, sample->cols, sample->cols, sample->data, random);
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
    const float *const a = sample->a, *const b = sample->b;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(want, (double)a[i] * b[i]);
}

static struct tolerance tolerance(const struct job *job, unsigned data)
{
    return rounding(grid_depth(job, job->n), data);
}

const struct problem dot_problem = {
    .name = "dot",
    .element = sizeof(float),
    .data = {"small integers", "positive floats", "zeros", "signed floats"},
    .layout = dot_layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .shown = TRIALS(vector_shown),
    .simulated = {.rows = 1, .cols = 1 << 16},
    .benched = TRIALS(vector_benched),
    .on_random_shapes = {"step09"},
};
