// The one rule for "no measurable change", in a step's own table and in the guide's.
#pragma once

#include <math.h>
#include <stdbool.h>

// The median of many runs, and the range that the middle ones lie in.
struct spread {
    double median, lower, upper;
};

// Two costs differ if their ranges do not overlap, and their medians are at least 1% apart.
static inline bool is_measurable_change(struct spread x, struct spread y)
{
    const bool overlap = x.lower <= y.upper && y.lower <= x.upper;
    return !overlap && fabs(x.median / y.median - 1) >= 0.01;
}
