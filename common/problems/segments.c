// Sums of ragged segments. a: n floats. b: segments + 1 offsets, each a size_t, which go from 0 to
// n and never decrease. out: a float per segment. out[s] = a[b[s]] + ... + a[b[s + 1] - 1], which
// is 0 if the segment is empty.
#include "floats.h"

#include <sys/param.h> // for howmany, which divides and rounds up

// The first two kinds have mixed lengths. The others have signed floats, but for TENTHS, whose
// roundings all go one way.
enum kind {
    INTEGERS,
    UNEVEN,
    ONE_SEGMENT,
    TENTHS,
    TO_8,
    TO_64,
    TO_1000,
    TO_100000,
    EQUAL_512,
    EQUAL_4096,
    SIMILAR,
    GIANT,
    POWER_LAW
};

// Where lengths are drawn evenly, their range.
static const struct {
    size_t least, most;
} ranges[] = {[TO_8] = {0, 8},           [TO_64] = {0, 64},        [TO_1000] = {0, 1000},
              [TO_100000] = {0, 100000}, [EQUAL_512] = {512, 512}, [EQUAL_4096] = {4096, 4096},
              [SIMILAR] = {3000, 5000},  [GIANT] = {0, 200}};

// The c for which c / 1 + c / 2 + ... + c / c, each rounded down, is about n (Dirichlet's formula).
static size_t power_law_count(size_t n)
{
    double count = (double)n;
    for (int round = 0; round < 8; round++)
        count = (double)n / (log(count + 2) + 0.1544);
    return (size_t)ceil(count);
}

static size_t segment_count(size_t n, unsigned data)
{
    switch (data) {
    case INTEGERS:
    case UNEVEN:
        return n / 32 + 9; // even n = 0 has some
    case ONE_SEGMENT:
    case TENTHS:
        return 1;
    case GIANT:
        return 1 + n / 10 / (ranges[GIANT].most / 2);
    case POWER_LAW:
        return power_law_count(n);
    default:
        return howmany(n, (ranges[data].least + ranges[data].most) / 2);
    }
}

static struct layout layout(const struct sample *shape)
{
    const size_t count = shape->segments;
    return (struct layout){shape->cols, count + 1, count * sizeof(float), count};
}

// In eighths: empty, short, empty, longer, short, a few that are very long, short, and empty.
static size_t mixed_length(size_t s, size_t count, struct random *random)
{
    static const size_t limits[] = {1, 4, 1, 256, 40, 1, 2, 1};
    const size_t eighth = s * 8 / count;
    if (eighth == 5 && s % howmany(count, 20) == 0)
        return 4 * count;
    return random_below(random, limits[eighth]);
}

// floor(1 / u), for `count` values of u that are spread evenly over (0, 1], in a random order.
static void draw_power_law(size_t *lengths, size_t count, struct random *random)
{
    for (size_t s = 0; s < count; s++) {
        const size_t other = random_below(random, s + 1);
        lengths[s] = lengths[other];
        lengths[other] = count / (s + 1);
    }
}

// They add up to n only roughly.
static void draw_lengths(size_t *lengths, const struct sample *sample, struct random *random)
{
    const size_t count = sample->segments;
    const unsigned data = sample->data;
    if (data == POWER_LAW)
        draw_power_law(lengths, count, random);
    for (size_t s = 0; s < count && data != POWER_LAW; s++)
        lengths[s] = data <= UNEVEN
                         ? mixed_length(s, count, random)
                         : ranges[data].least +
                               random_below(random, ranges[data].most - ranges[data].least + 1);
    if (data == GIANT)
        lengths[count / 2] = sample->cols - sample->cols / 10;
}

// Adds up the lengths, and stretches them to cover exactly n elements.
static void fill_offsets(const struct sample *sample, struct random *random)
{
    size_t *const offsets = sample->b;
    const size_t count = sample->segments, n = sample->cols;
    draw_lengths(offsets + 1, sample, random);
    for (size_t s = 1; s <= count; s++)
        offsets[s] += offsets[s - 1];
    const size_t total = offsets[count];
    for (size_t s = 1; s <= count && total != n; s++)
        offsets[s] =
            offsets[s] == total ? n : (size_t)((double)offsets[s] / (double)total * (double)n);
}

// A segment must not disturb its neighbours, even if it is far larger, infinite or NaN. A sum that
// is the difference of two prefix sums fails this.
static void make_uneven(float *x, size_t length, struct random *random)
{
    const float scale = ldexpf(1, (int)random_below(random, 61) - 30);
    for (size_t i = 0; i < length; i++)
        x[i] *= scale;
    if (length > 0 && length < 100 && random_below(random, 16) == 0)
        x[random_below(random, length)] = random_below(random, 2) == 0 ? INFINITY : NAN;
}

static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    const size_t *const offsets = sample->b;
    fill_offsets(sample, random);
    for (size_t i = 0; i < sample->cols && sample->data == TENTHS; i++)
        a[i] = 0.1f;
    if (sample->data != INTEGERS && sample->data != TENTHS)
        fill_terms(a, sample->cols, sample->cols, SIGNED, random);
    for (size_t s = 0; s < sample->segments && sample->data <= UNEVEN; s++) {
        const size_t length = offsets[s + 1] - offsets[s];
        if (sample->data == INTEGERS)
            fill_terms(a + offsets[s], length, length, EXACT, random);
        else
            make_uneven(a + offsets[s], length, random);
    }
}

// Each sum has a depth of its own, which is folded into its magnitude: that of a warp that adds up
// the segment alone, but no more than a long loop has. An infinite sum is allowed no error.
static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    const size_t *const offsets = sample->b;
    for (size_t s = 0; s < sample->segments; s++) {
        struct expected sum = {0, 0};
        for (size_t i = offsets[s]; i < offsets[s + 1]; i++)
            add_term(&sum, a[i]);
        const size_t trips = (offsets[s + 1] - offsets[s]) / 32;
        const size_t depth = (trips < LONG_LOOP ? trips : LONG_LOOP) + 64;
        want[s] =
            (struct expected){sum.value, isfinite(sum.value) ? sum.magnitude * (double)depth : 0};
    }
}

// With fewer threads than a warp, the depth is that many times greater. And on equal terms, a
// grid of few threads, or a step that adds serially, is allowed the error of its long loops.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    const size_t threads = (size_t)job->sms * job->blocks_per_sm * job->block;
    const size_t long_loops = data == TENTHS ? job->n / threads / LONG_LOOP : 0;
    return rounding(howmany(32, job->block) + long_loops, data);
}

// One block that goes through many tiles, and offsets that are not on a 16-byte boundary.
static const struct trial checked[] = {
    {.rows = 1, .cols = 12289, .sms = 1, .blocks_per_sm = 2, .offset_b = 1}};

static const struct trial shown[] = {{.rows = 1, .cols = 1 << 16}, {.rows = 1, .cols = 1 << 24}};
static const struct trial benched[] = {
    {1, 1 << 26, .data = "lengths 0 to 8"},
    {1, 1 << 26, .data = "lengths 0 to 64"},
    {1, 1 << 26, .data = "lengths 0 to 1000"},
    {1, 1 << 26, .data = "lengths 0 to 100000"},
    {1, 1 << 26, .data = "power law"},
    {1, 1 << 26, .data = "one giant"},
    {1, 1310720, .data = "length 512"},
    {1, 1 << 26, .data = "length 512"},
    {1, 1 << 26, .data = "length 4096"},
    {1, 9000000, .data = "lengths 3000 to 5000"},
    {1, 1 << 26, .data = "lengths 3000 to 5000"},
};

const struct problem segments_problem = {
    .name = "segments",
    .element = sizeof(float),
    .data = {"small integers", "uneven floats", "one segment", "one segment of tenths",
             "lengths 0 to 8", "lengths 0 to 64", "lengths 0 to 1000", "lengths 0 to 100000",
             "length 512", "length 4096", "lengths 3000 to 5000", "one giant", "power law"},
    .layout_for = layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .checked = TRIALS(checked),
    .shown = TRIALS(shown),
    .simulated = {.rows = 1, .cols = 1 << 16},
    .benched = TRIALS(benched),
    .on_random_shapes = {"step23"},
    .segments = segment_count,
    .element_b = sizeof(size_t),
};
