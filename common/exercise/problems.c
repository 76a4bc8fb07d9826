// What several exercises share: problems, and parts of problems.
#include "problems.h"

const struct trial matrix_shown[] = {
    {.rows = 65536, .cols = 64}, {.rows = 64, .cols = 65536}, {.rows = 4096, .cols = 4096}};

const struct trial long_rows[] = {{2, 600, .block = 0}, {1, 1025, .block = 1024}};

static void fill_sum(const struct sample *sample, struct random *random)
{
    fill_terms(sample->a, sample->cols, sample->cols, sample->data, random);
}

void fill_two_vectors(const struct sample *sample, struct random *random)
{
    fill_sum(sample, random);
    fill_terms(sample->b, sample->cols, sample->cols, sample->data, random);
}

static struct layout one_float(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, sizeof(float), 1};
}

// An answer may add its blocks' sums with atomics, one after another. Those roundings go both ways,
// so their error grows as the root of their number.
struct tolerance sum_tolerance(const struct job *job, unsigned data)
{
    const double blocks = (double)job->n / job->block;
    return rounding(grid_depth(job, job->n) + (size_t)(2 * sqrt(blocks)), data);
}

static void add_values(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(want, a[i]);
}

static void add_squares(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(want, (double)a[i] * a[i]);
}

float near_largest(struct random *random)
{
    return FLT_MAX * (1 - random_positive(random) / 128);
}

// One element decides an extreme, so it is put where elements get lost. The first two kinds lie
// wholly on one side of 0, where 0 is no identity, and two more lie where no finite number is one.
static void fill_minimum(const struct sample *sample, struct random *random)
{
    enum { LAST, NEAR_END, FIRST, HUGE_VALUES, INFINITE, ANYWHERE };
    float *const a = sample->a;
    const size_t n = sample->cols;
    const float centre = sample->data <= NEAR_END ? 4 : sample->data == FIRST ? -4 : 0;
    for (size_t i = 0; i < n; i++)
        a[i] = sample->data == HUGE_VALUES ? near_largest(random)
               : sample->data == INFINITE  ? INFINITY
                                           : centre + random_signed(random);
    if (n == 0 || sample->data > FIRST)
        return;
    const size_t back = sample->data == LAST ? 0 : random_below(random, n < 16 ? n : 16);
    a[sample->data == FIRST ? 0 : n - 1 - back] = centre - 1 - random_positive(random);
}

static void fill_maximum(const struct sample *sample, struct random *random)
{
    fill_minimum(sample, random);
    for (size_t i = 0; i < sample->cols; i++)
        ((float *)sample->a)[i] *= -1;
}

static void find_minimum(const struct sample *sample, struct expected *want)
{
    want->value = INFINITY;
    for (size_t i = 0; i < sample->cols; i++)
        want->value = fmin(want->value, ((const float *)sample->a)[i]);
}

static void find_maximum(const struct sample *sample, struct expected *want)
{
    want->value = -INFINITY;
    for (size_t i = 0; i < sample->cols; i++)
        want->value = fmax(want->value, ((const float *)sample->a)[i]);
}

#define OF_ONE_VECTOR(its_name, its_fill, its_reference)                                           \
    .name = (its_name), .element = sizeof(float), .layout = one_float, .fill = (its_fill),         \
    .reference = (its_reference), .answer = float_answer, .shown = TRIALS(vector_shown)

const struct problem sum_problem = {OF_ONE_VECTOR("sum", fill_sum, add_values), .data = FLOAT_DATA,
                                    .tolerance = sum_tolerance};

const struct problem squares_problem = {OF_ONE_VECTOR("squares", fill_sum, add_squares),
                                        .data = FLOAT_DATA, .tolerance = sum_tolerance};

const struct problem minimum_problem = {
    OF_ONE_VECTOR("minimum", fill_minimum, find_minimum),
    .data = {"positive floats whose smallest comes last",
             "positive floats whose smallest is near the end",
             "negative floats whose smallest comes first", "floats near FLT_MAX", "infinities",
             "signed floats"},
};

const struct problem maximum_problem = {
    OF_ONE_VECTOR("maximum", fill_maximum, find_maximum),
    .data = {"negative floats, the greatest last", "negative floats, the greatest near the end",
             "positive floats, the greatest first", "floats near -FLT_MAX", "negative infinities",
             "signed floats"},
};
