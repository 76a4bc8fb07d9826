// The two 16-bit floating-point formats, on the host. A value is kept as its bits.
//
// From a float, both round to the nearest value, and a tie goes to the even one, as on the GPU.
// What is too large becomes infinity, and NaN stays NaN. To a float, both are exact.
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// bits / 2^count, rounded to the nearest integer, and in a tie to the even one.
static inline uint32_t shift_rounding(uint32_t bits, unsigned count)
{
    return (bits + (1u << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

// bf16 is the upper half of a float: a sign, 8 bits of exponent and 7 of fraction.
static inline uint16_t bf16_from_float(float value)
{
    return value == value ? (uint16_t)shift_rounding(bits_of_float(value), 16) : 0x7fff;
}

static inline float bf16_to_float(uint16_t bits)
{
    return float_of_bits((uint32_t)bits << 16);
}

// fp16 has a sign, 5 bits of exponent and 10 of fraction.
uint16_t fp16_from_float(float value);
float fp16_to_float(uint16_t bits);
