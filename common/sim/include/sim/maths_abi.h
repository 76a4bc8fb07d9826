// The arithmetic that the C runtime does for the headers.
#ifndef SIM_MATHS_ABI_H
#define SIM_MATHS_ABI_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

double sim_fmax(double x, double y), sim_fmin(double x, double y);
float sim_fmaxf(float x, float y), sim_fminf(float x, float y);

// A 16-bit float travels as its bits, with the number of fraction bits in its format: 10 for half
// precision, and 7 for bfloat16.
enum sim_rounding { SIM_TO_NEAREST, SIM_TO_ZERO, SIM_DOWNWARD, SIM_UPWARD };

float sim_half_to_float(int fraction_bits, uint16_t bits);
uint16_t sim_half_round(int fraction_bits, double x, enum sim_rounding mode);
uint16_t sim_half_from_integer(int fraction_bits, bool negative, uint64_t size,
                               enum sim_rounding mode);
uint16_t sim_half_add(int fraction_bits, double x, double y);
uint16_t sim_half_subtract(int fraction_bits, double x, double y);

// These round to nearest, and warn of a kernel's sum that overflows or stalls.
// `address` is where an atomic keeps the sum, or else null.
uint16_t sim_half_from_float(int fraction_bits, float x);
uint16_t sim_half_from_double(int fraction_bits, double x);
uint16_t sim_half_sum(int fraction_bits, double x, double y, const void *address);

#ifdef __cplusplus
}
#endif

#endif
