// Rounds to half precision and to bfloat16, and notices a sum that they cannot hold.
#include "runtime.h"

enum { SIGN = 0x8000, NOT_A_NUMBER = 0x7fff, HALF_FRACTION_BITS = 10, LARGEST_HALF = 65504 };

// A sum has stalled when this many terms changed nothing, and they come to this part of it.
enum { LOST_TERMS = 16, LOST_PART = 32 };

// The values that sums have reached, each for one thread or one address. A newer one may replace
// an older, which can only hide a stall.
enum { MOST_SUMS = 1 << 14 };
static struct running_sum {
    uint64_t key;
    float lost;
    unsigned lost_terms;
} sums[2][MOST_SUMS];

#define name_of(fraction_bits)                                                                     \
    ((fraction_bits) == HALF_FRACTION_BITS ? "half precision" : "bfloat16")

static uint64_t bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static int infinity_of(int fraction_bits)
{
    return NOT_A_NUMBER >> fraction_bits << fraction_bits;
}

float sim_half_to_float(int fraction_bits, uint16_t bits)
{
    const uint32_t sign = (uint32_t)(bits & SIGN) << 16, rest = bits % SIGN;
    uint32_t wide = sign | rest << (23 - fraction_bits);
    if (fraction_bits == HALF_FRACTION_BITS && rest >= 0x7c00)
        wide = rest > 0x7c00 ? 0x7fffffff : wide | 0x7f800000;
    float x;
    memcpy(&x, &wide, sizeof x);
    return fraction_bits == HALF_FRACTION_BITS && rest < 0x7c00 ? x * 0x1p112f : x;
}

uint16_t sim_half_round(int fraction_bits, double x, enum sim_rounding mode)
{
    const int sign = signbit(x) ? SIGN : 0, infinity = infinity_of(fraction_bits);
    if (!isfinite(x))
        return (uint16_t)(isnan(x) ? NOT_A_NUMBER : sign | infinity);
    const int least = 2 - (1 << (14 - fraction_bits)); // the smallest normal number's exponent
    const int exponent = x == 0 ? least : MAX(ilogb(x), least);
    const bool outward = mode == (sign ? SIM_DOWNWARD : SIM_UPWARD);
    const double steps = scalbn(fabs(x), fraction_bits - exponent);
    const double whole = mode == SIM_TO_NEAREST ? rint(steps)
                         : outward              ? ceil(steps)
                                                : floor(steps);
    const int bits = ((exponent - least) << fraction_bits) + (int)whole;
    const int most = mode == SIM_TO_NEAREST || outward ? infinity : infinity - 1;
    return (uint16_t)(sign | (bits < most ? bits : most));
}

// What does not fit in a double is kept as one low bit, so that the value is rounded only once.
uint16_t sim_half_from_integer(int fraction_bits, bool negative, uint64_t size,
                               enum sim_rounding mode)
{
    if (size >> 53 && size % 2048)
        size = (size | 2048) / 2048 * 2048;
    return sim_half_round(fraction_bits, negative ? -(double)size : (double)size, mode);
}

// x may be the exact product in a fused multiply-add. An inexact sum is made odd, for the same
// reason as above.
uint16_t sim_half_add(int fraction_bits, double x, double y)
{
    double sum = x + y;
    const double error = fabs(x) > fabs(y) ? y - (sum - x) : x - (sum - y);
    if (isfinite(sum) && error != 0 && bits_of(sum) % 2 == 0)
        sum = nextafter(sum, error * INFINITY);
    return sim_half_round(fraction_bits, sum, SIM_TO_NEAREST);
}

// Programs write -1e9 or -FLT_MAX to mean minus infinity: as a mask, or to start a maximum.
static bool stands_for_infinity(double x)
{
    const double size = fabs(x);
    return size >= 1e30 ||
           ((x < 0 || x >= 1e9) && (float)size == (float)pow(10, rint(log10(size))));
}

// Only the conversion of a double keeps the sign and the first bits of a NaN.
uint16_t sim_half_narrow(int fraction_bits, double x, bool was_double)
{
    const int sign = signbit(x) ? SIGN : 0,
              fraction = (int)(bits_of(x) << 12 >> (64 - fraction_bits));
    if (isnan(x) && was_double)
        return (uint16_t)(sign | infinity_of(fraction_bits - 1) | fraction);
    const uint16_t bits = sim_half_round(fraction_bits, x, SIM_TO_NEAREST);
    if (sim_thread && (bits & ~SIGN) == infinity_of(fraction_bits) && !stands_for_infinity(x) &&
        sim_fault("half-sum", WARNING, CALLER))
        sim_explain("Half precision ends at 65504: store the result as a float, or scale it first.",
                    "%s converts %g to half precision, and gets infinity", sim_me().text, x);
    return bits;
}

static uint64_t key_of(double total, const void *address)
{
    const uint64_t owner =
        address ? (uintptr_t)address : (uint64_t)sim_thread->block->index << 10 | sim_thread->index;
    return mix(mix(mix(sim_grid.serial << 48, owner), bits_of(total) >> 32), 0);
}

// Follows a sum by its value. A thread's own sum must have grown to that value first, so that
// adding two arrays element by element does not count.
static void watch_for_stall(int fraction_bits, double total, bool changed, double term,
                            const void *address, site_t site)
{
    const uint64_t key = key_of(total, address);
    struct running_sum *s = &sums[address != NULL][key % MOST_SUMS];
    if (changed || (address && s->key != key))
        *s = (struct running_sum){.key = key};
    if (changed || s->key != key)
        return;
    s->lost += (float)term;
    if (++s->lost_terms >= LOST_TERMS && fabsf(s->lost) * (float)LOST_PART > fabs(total) &&
        sim_fault("half-sum", WARNING, site))
        sim_explain("The terms are too small for the sum's few digits: add in a float, and convert "
                    "once at the end.",
                    "a sum in %s has stalled at %g: %s adds %g, and the last %u terms have changed "
                    "nothing",
                    name_of(fraction_bits), total, sim_me().text, term, s->lost_terms);
}

uint16_t sim_half_sum(int fraction_bits, double x, double y, const void *address)
{
    const uint16_t bits = sim_half_add(fraction_bits, x, y);
    if (!sim_thread || !isfinite(x + y) || x == 0 || y == 0)
        return bits;
    const double total = sim_half_to_float(fraction_bits, bits);
    const bool masked = x == -LARGEST_HALF || y == -LARGEST_HALF; // it stands for minus infinity
    if (isfinite(total))
        watch_for_stall(fraction_bits, total, total != x && total != y, total == x ? y : x, address,
                        CALLER);
    else if (!masked && sim_fault("half-sum", WARNING, CALLER))
        sim_explain("Add in a float, and convert once at the end.",
                    "%s adds %g and %g in %s, and gets infinity", sim_me().text, x, y,
                    name_of(fraction_bits));
    return bits;
}

// Compensated summation subtracts the old sum from the new one, and so keeps what was lost.
uint16_t sim_half_subtract(int fraction_bits, double x, double y)
{
    if (sim_thread && x == y)
        sums[0][key_of(x, NULL) % MOST_SUMS].key = 0;
    return sim_half_add(fraction_bits, x, -y);
}
