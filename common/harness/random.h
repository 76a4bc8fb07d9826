// Seeded random numbers that are the same on every machine (Steele, Lea and Flood's SplitMix64).
#pragma once

#include <stdint.h>

struct random {
    uint64_t state;
};

// Moves on, as if `count` numbers had been drawn.
static inline void random_skip(struct random *random, uint64_t count)
{
    random->state += count * 0x9e3779b97f4a7c15u;
}

static inline uint64_t random_bits(struct random *random)
{
    random_skip(random, 1);
    uint64_t z = random->state;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

// Each shape gets data of its own, whichever trials came before it.
static inline struct random random_for_shape(uint64_t seed, uint64_t rows, uint64_t cols)
{
    struct random random = {seed};
    random.state = random_bits(&random) + rows;
    random.state = random_bits(&random) + cols;
    return random;
}

// From 0 to limit - 1.
static inline uint64_t random_below(struct random *random, uint64_t limit)
{
    return random_bits(random) % limit;
}

// A multiple of 2^-24 in (0, 1].
static inline float random_positive(struct random *random)
{
    return (float)((int32_t)(random_bits(random) >> 40) + 1) * 0x1p-24f;
}

// A multiple of 2^-23 in (-1, 1].
static inline float random_signed(struct random *random)
{
    return 2.0f * random_positive(random) - 1.0f;
}
