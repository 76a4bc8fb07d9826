// What the problems that add up floats share: their data, their tolerance, their shapes.
#pragma once

#include "harness/problem.h"

#include <float.h>
#include <math.h>

enum float_data { EXACT, POSITIVE, SIGNED };

#define FLOAT_DATA                                                                                 \
    {                                                                                              \
        "small integers", "positive floats", "signed floats"                                       \
    }

// Fills x, which starts zeroed, with `count` values of one kind. For EXACT, `terms` is the number
// of them that one sum holds: they are chosen so that it is exact in any order, also after each is
// multiplied by one of fill_factors' values.
void fill_terms(float *x, size_t count, size_t terms, unsigned data, struct random *random);
void fill_factors(float *x, size_t count, size_t terms, unsigned data, struct random *random);

static inline void add_term(struct expected *want, double term)
{
    want->value += term;
    want->magnitude += fabs(term);
}

struct layout float_for_each_element(size_t rows, size_t cols); // out has the shape of a
double float_answer(const void *out, size_t i);
double long_long_answer(const void *out, size_t i); // SIZE_MAX, for "none", is shown as -1

// The worst error of a float sum in which no term goes through more than `depth` roundings.
struct tolerance rounding(size_t depth, unsigned data);

// The depth of a sum of `terms` values that one grid, launched as the job says, adds up.
size_t grid_depth(const struct job *job, size_t terms);

// What a loop over random terms counts as. Its roundings go both ways, so those past LONG_LOOP add
// up to no more than a few times the root of their number.
enum { LONG_LOOP = 1024 };
size_t loop_depth(const struct job *job, size_t trips);

// The depth of one of many sums, which may get as little as a warp once it is long.
size_t team_depth(const struct job *job, size_t terms);
struct tolerance row_rounding(const struct job *job, unsigned data); // of one such sum per row

// Two vectors in and one float out, or the same for each row of a.
struct layout dot_layout(size_t rows, size_t cols);
void dot_fill(const struct sample *sample, struct random *random);
struct tolerance grid_rounding(const struct job *job, unsigned data);
#define OF_TWO_VECTORS(type)                                                                       \
    .element = sizeof(type), .layout = dot_layout, .answer = float_answer,                         \
    .shown = TRIALS(vector_shown)

extern const struct trial vector_shown[3], vector_benched[10], matrix_benched[11];

// Shorter than vector_shown, for a problem whose data or answers are slow to make on the host.
extern const struct trial moderate_shown[3];
