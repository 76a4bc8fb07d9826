// The minimum and maximum of a GPU: -0 is less than +0, and any NaN loses to a number.
#include "runtime.h"

double sim_fmax(double x, double y)
{
    return isnan(y) || x > y || (x == y && signbit(y)) ? x : y;
}

double sim_fmin(double x, double y)
{
    return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}
