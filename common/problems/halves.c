// fp16 to and from float. bf16 is simple enough to be all in halves.h.
#include "halves.h"

#include <math.h>

enum { FP16_SIGN = 0x8000, FP16_INFINITY = 0x7c00, FP16_NAN = 0x7fff };
enum { LOST_BITS = 23 - 10 }; // of a float's fraction

// A float's exponent is stored plus 127, and an fp16's plus 15.
static const uint32_t BIAS_DIFFERENCE = (127 - 15) << 23;

static uint32_t fp16_of_size(float size)
{
    if (size >= 0x1p16f)
        return FP16_INFINITY;
    if (size >= 0x1p-14f) // rounding up may carry into the exponent, even as far as infinity
        return shift_rounding(bits_of_float(size) - BIAS_DIFFERENCE, LOST_BITS);
    // Smaller fp16 values are 2^-24 apart. So are the floats above 0.5, so this addition rounds.
    return bits_of_float(size + 0.5f) - bits_of_float(0.5f);
}

uint16_t fp16_from_float(float value)
{
    const uint32_t sign = bits_of_float(value) >> 16 & FP16_SIGN;
    return isnan(value) ? FP16_NAN : (uint16_t)(sign | fp16_of_size(fabsf(value)));
}

// In a float's places, the bits give a value that is 2^(127 - 15) times too small.
float fp16_to_float(uint16_t bits)
{
    const uint32_t sign = bits & FP16_SIGN, size = bits - sign;
    if (size >= FP16_INFINITY)
        return copysignf(size == FP16_INFINITY ? INFINITY : NAN, sign ? -1 : 1);
    return float_of_bits(sign << 16 | size << LOST_BITS) * 0x1p112f;
}
