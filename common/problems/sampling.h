// What `make check` shares with step 27's problems.
#pragma once

#include "harness/problem.h"

#define SAMPLING_TEMPERATURE 0.8f
#define SAMPLING_TOP_P 0.9f

// The token that u draws from a row, give or take its magnitude, if rounding may move a boundary
// by that of so many additions. A k of 0 means the whole row. A row that is all masked gives -1.
struct expected next_token(const float *x, size_t n, unsigned k, float u, size_t additions);
