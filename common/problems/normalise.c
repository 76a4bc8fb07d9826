// A vector scaled to length 1. a, out: n floats. A vector of zeros stays as it is.
#include "floats.h"

enum { ZEROS = 1 }; // takes POSITIVE's place: the squares are positive anyway

static void fill(const struct sample *sample, struct random *random)
{
    if (sample->data != ZEROS)
        fill_terms(sample->a, sample->cols, sample->cols, sample->data, random);
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    double squares = 0;
    for (size_t i = 0; i < sample->cols; i++)
        squares += (double)a[i] * a[i];
    const double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(&want[i], a[i] * scale);
}

// The root, the division and the product round even when the sum is exact.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    return rounding(4 + (data == EXACT ? 0 : grid_depth(job, job->n)), SIGNED);
}

const struct problem normalise_problem = {
    .name = "normalise",
    .element = sizeof(float),
    .data = {"small integers", "zeros", "signed floats"},
    .layout = float_for_each_element,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .large_output = true,
    .shown = TRIALS(moderate_shown),
    .simulated = {.rows = 1, .cols = 1 << 15},
    .benched = {vector_benched, 9}, // to 2^26: the right answer takes 16 bytes per element
};
