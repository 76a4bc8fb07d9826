// What the problems that turn rows of bf16 into rows of bf16 share: data, tolerance and shapes.
#include "bf16_rows.h"

struct around {
    uint16_t *x;
    float middle, spread;
    struct random random;
};

static void fill_part(size_t first, size_t end, const void *context)
{
    struct around a = *(const struct around *)context;
    random_skip(&a.random, first);
    for (size_t i = first; i < end; i++)
        a.x[i] = bf16_from_float(a.middle + a.spread * random_signed(&a.random));
}

void fill_around(uint16_t *x, size_t count, float middle, float spread, struct random *random)
{
    in_parallel(count, count, fill_part, &(struct around){x, middle, spread, *random});
    random_skip(random, count);
}

void fill_landmarks(uint16_t *x, size_t cols, struct random *random)
{
    for (size_t i = 0; i < 9 && i < cols; i++) { // one more than a 16-byte load holds
        const size_t places[] = {i, cols - 1 - i, random_below(random, cols)};
        for (size_t k = 0; k < sizeof places / sizeof places[0]; k++)
            fill_around(&x[places[k]], 1, 1.5f, 0.5f, random);
    }
}

double bf16_answer(const void *out, size_t i)
{
    return bf16_to_float(((const uint16_t *)out)[i]);
}

// A bf16 spacing is 2^16 float spacings. The other 8 are for floats that underflow on the way. The
// depth is a thread's share of a long row, plus a constant for short rows, trees and exp or rsqrt.
struct tolerance one_bf16_rounding(const struct job *job, unsigned data)
{
    (void)data;
    const size_t depth = job->cols / job->block + 96;
    return (struct tolerance){.ulps = (1 << 15) + 8, .share = (double)depth * FLT_EPSILON / 2};
}

const struct trial row_shapes[] = {
    {.rows = 131072, .cols = 128},  {.rows = 32768, .cols = 1024}, {.rows = 8192, .cols = 4096},
    {.rows = 16, .cols = 4096},     {.rows = 4096, .cols = 16384}, {.rows = 4096, .cols = 50257},
    {.rows = 2048, .cols = 131072}, {.rows = 512, .cols = 262144}, {.rows = 8, .cols = 131072},
    {.rows = 1, .cols = 151936},
};
