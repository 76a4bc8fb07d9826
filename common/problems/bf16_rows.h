// What the problems that turn rows of bf16 into rows of bf16 share: data, tolerance and shapes.
#pragma once

#include "halves.h"
#include "harness/parallel.h"

#include <float.h>
#include <math.h>

// Random values within `spread` of `middle`.
void fill_around(uint16_t *x, size_t count, float middle, float spread, struct random *random);

// Puts values from 1 to 2 in a few places of a row: at both ends, and at random. If the rest of the
// row counts for nothing, the loss of any of them shows, however long the row is.
void fill_landmarks(uint16_t *x, size_t cols, struct random *random);

double bf16_answer(const void *out, size_t i);

// Half a bf16 spacing, plus the far smaller error of the arithmetic in float before it.
struct tolerance one_bf16_rounding(const struct job *job, unsigned data);

// The short shapes, and then the long ones.
enum { SHORT_SHAPES = 5, LONG_SHAPES = 5 };
extern const struct trial row_shapes[SHORT_SHAPES + LONG_SHAPES];
