// What the problems that add up floats share: their data, their tolerance, their shapes.
#include "floats.h"

#include "harness/parallel.h"

// Every integer up to this one is a float.
static const size_t EXACT_LIMIT = 1 << 24;

enum { MIN_RANGE = 3, MAX_RANGE = 15, EDGE = 40 };

// The largest r for which `terms` products of integers within r have an exact sum.
static unsigned exact_range(size_t terms)
{
    unsigned range = MAX_RANGE;
    while (range > MIN_RANGE && terms > EXACT_LIMIT / range / range)
        range--;
    return range;
}

// From -range to range, but never 0.
static float small_integer(struct random *random, unsigned range)
{
    const uint64_t bits = random_bits(random);
    const int size = 1 + (int)((bits >> 32) * range >> 32);
    return (float)(size * (1 - 2 * (int)(bits & 1)));
}

struct factors {
    float *x;
    unsigned data, range;
    struct random random;
};

static void fill_part(size_t first, size_t end, const void *context)
{
    struct factors f = *(const struct factors *)context;
    random_skip(&f.random, first);
    for (size_t i = first; i < end; i++)
        f.x[i] = f.data == EXACT      ? small_integer(&f.random, f.range)
                 : f.data == POSITIVE ? random_positive(&f.random)
                                      : random_signed(&f.random);
}

void fill_factors(float *x, size_t count, size_t terms, unsigned data, struct random *random)
{
    in_parallel(count, count, fill_part, &(struct factors){x, data, exact_range(terms), *random});
    random_skip(random, count);
}

// Zeros, except at seeded places, at both ends, and where a 32-bit index would wrap.
static void fill_sparse(float *x, size_t count, size_t terms, struct random *random)
{
    const size_t most_terms = EXACT_LIMIT / MIN_RANGE / MIN_RANGE / 2;
    for (size_t i = 0; i < count / terms * most_terms; i++)
        x[random_below(random, count)] = small_integer(random, MIN_RANGE);

    const size_t edges[] = {EDGE, (size_t)1 << 31, (size_t)1 << 32, count - EDGE};
    for (size_t e = 0; e < sizeof edges / sizeof edges[0]; e++)
        for (size_t i = edges[e] - EDGE; i < edges[e] + EDGE && i < count; i++)
            x[i] = small_integer(random, MIN_RANGE);
}

void fill_terms(float *x, size_t count, size_t terms, unsigned data, struct random *random)
{
    if (data == EXACT && count > 0 && terms > EXACT_LIMIT / MIN_RANGE / MIN_RANGE)
        fill_sparse(x, count, terms, random);
    else
        fill_factors(x, count, terms, data, random);
}

struct layout float_for_each_element(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, rows * cols * sizeof(float), rows * cols};
}

double float_answer(const void *out, size_t i)
{
    return ((const float *)out)[i];
}

double long_long_answer(const void *out, size_t i)
{
    return (double)((const long long *)out)[i];
}

struct tolerance rounding(size_t depth, unsigned data)
{
    return (struct tolerance){.share = data == EXACT ? 0 : (double)depth * FLT_EPSILON / 2};
}

// A thread's own loop, then the loop over the blocks' sums. The grid has one block for each
// job->block terms, or else fills the GPU. The constant covers the product and two trees.
size_t grid_depth(const struct job *job, size_t terms)
{
    const size_t resident = (size_t)job->sms * job->blocks_per_sm;
    const size_t blocks = terms / job->block;
    return blocks / resident + blocks / job->block + 32;
}

// A loop of many millions loses its small terms altogether, so one thread keeps the worst case.
size_t loop_depth(const struct job *job, size_t trips)
{
    return trips <= LONG_LOOP || job->block == 1
               ? trips
               : LONG_LOOP + (size_t)(4 * sqrt((double)(trips - LONG_LOOP)));
}

size_t team_depth(const struct job *job, size_t terms)
{
    return loop_depth(job, terms / (job->block < 32 ? job->block : 32)) + 64;
}

const struct trial vector_shown[] = {
    {.rows = 1, .cols = 1 << 14}, {.rows = 1, .cols = 1 << 20}, {.rows = 1, .cols = 1 << 26}};

const struct trial moderate_shown[] = {
    {.rows = 1, .cols = 1 << 14}, {.rows = 1, .cols = 1 << 20}, {.rows = 1, .cols = 1 << 24}};

const struct trial vector_benched[] = {
    {.rows = 1, .cols = 1 << 10}, {.rows = 1, .cols = 1 << 12}, {.rows = 1, .cols = 1 << 14},
    {.rows = 1, .cols = 1 << 16}, {.rows = 1, .cols = 1 << 18}, {.rows = 1, .cols = 1 << 20},
    {.rows = 1, .cols = 1 << 22}, {.rows = 1, .cols = 1 << 24}, {.rows = 1, .cols = 1 << 26},
    {.rows = 1, .cols = 1 << 28},
};

const struct trial matrix_benched[] = {
    {.rows = 128, .cols = 784},     {.rows = 4000, .cols = 361},   {.rows = 25600, .cols = 4},
    {.rows = 1024, .cols = 1024},   {.rows = 2048, .cols = 2048},  {.rows = 4096, .cols = 4096},
    {.rows = 16384, .cols = 16384}, {.rows = 16777216, .cols = 4}, {.rows = 1048576, .cols = 64},
    {.rows = 64, .cols = 1048576},  {.rows = 100000, .cols = 361},
};
