// The k largest elements, largest first. a: n floats. out: k indices as size_t, and then k floats.
// Of equal elements the first wins, and +0 equals -0. NaN never wins. If fewer than k elements do,
// the remaining places hold SIZE_MAX and minus infinity.
#include "floats.h"
#include "harness/parallel.h"

enum { MAX_K = 64, TILE = 128 };
enum { TIES, ZEROS, SPECIAL, ALL_NAN, CROWDED, DESCENDING, ASCENDING, UNIFORM };

static struct layout layout(const struct sample *shape)
{
    const size_t k = shape->k;
    return (struct layout){shape->cols, 0, k * (sizeof(size_t) + sizeof(float)), 2 * k};
}

// About 40 elements that are not NaN, so that the usual k is more than there are.
static float special(size_t n, struct random *random)
{
    static const float values[] = {-INFINITY,    -FLT_MAX, -1,      -FLT_TRUE_MIN,
                                   FLT_TRUE_MIN, 1,        FLT_MAX, INFINITY};
    if (random_below(random, n + 20) < 40)
        return values[random_below(random, sizeof values / sizeof values[0])];
    return random_below(random, 2) ? NAN : -NAN;
}

// Data that put the winners where few threads read them. The size chooses where that is.
static float crowded(size_t i, size_t n, struct random *random)
{
    const size_t tile = i / TILE;
    const float noise = random_positive(random) / 2;
    switch (n % 4) {
    case 0: // in as few as possible of step 25's columns, which costs it extra rounds
        return (float)((i - tile) % TILE);
    case 1: // every 1,024th element, which a grid-stride loop gives to one thread per block
        return i % 1024 == 0 ? 1 + noise : noise;
    case 2: // a sawtooth: the same lanes of every warp
        return (float)(i % TILE) + noise;
    default: // neighbours, which one warp or block reads
        return i - n / 3 < MAX_K ? 1 + noise : noise;
    }
}

// From -1 to 1 in equal steps: what uniform data look like after sorting.
static float sorted(size_t i, size_t n)
{
    return (float)(2 * (double)i / (double)n - 1);
}

static float element(unsigned data, size_t i, size_t n, struct random *random)
{
    switch (data) {
    case TIES: // all negative, and about 20 elements share each value
        return -1 - floorf(random_positive(random) * (float)n / 20);
    case ZEROS: // all equal
        return random_below(random, 2) ? 0.0f : -0.0f;
    case SPECIAL:
        return special(n, random);
    case ALL_NAN:
        return NAN;
    case CROWDED:
        return crowded(i, n, random);
    case DESCENDING:
        return sorted(n - 1 - i, n);
    case ASCENDING:
        return sorted(i, n);
    default:
        return random_signed(random);
    }
}

// An element takes two random numbers if it is special, and otherwise one or none.
static void fill_part(size_t first, size_t end, const void *context)
{
    const struct sample_work *const work = context;
    const struct sample sample = *work->sample;
    struct random random = work->random;
    random_skip(&random, first * (sample.data == SPECIAL ? 2 : 1));
    for (size_t i = first; i < end; i++)
        ((float *)sample.a)[i] = element(sample.data, i, sample.cols, &random);
}

static void fill(const struct sample *sample, struct random *random)
{
    in_parallel(sample->cols, sample->cols, fill_part,
                &(struct sample_work){.sample = sample, .random = *random});
}

// The answers are the k indices, with "none" shown as -1, and then the k values. A value of -0 is
// shown as a tiny negative number, which no float equals, so that its sign is checked too.
static double shown_value(float value)
{
    return value == 0 && signbit(value) ? -DBL_MIN : value;
}

static double answer(const void *out, size_t i, unsigned k)
{
    const float *const values = (const float *)((const size_t *)out + k);
    return i < k ? long_long_answer(out, i) : shown_value(values[i - k]);
}

// No winner is below the least of the last k elements. This keeps ascending data quick to check.
static float least_winner(const float *a, size_t n, size_t k)
{
    float least = n < k ? -INFINITY : INFINITY;
    for (size_t i = n < k ? n : n - k; i < n; i++)
        least = isnan(a[i]) ? -INFINITY : fminf(least, a[i]);
    return least;
}

// An insertion sort that keeps only the first k.
static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a;
    const size_t k = sample->k;
    const float least = least_winner(a, sample->cols, k);
    size_t best[MAX_K + 1], found = 0;
    for (size_t i = 0; i < sample->cols; i++) {
        if (isnan(a[i]) || a[i] < least)
            continue;
        size_t at = found;
        for (; at > 0 && a[i] > a[best[at - 1]]; at--)
            best[at] = best[at - 1];
        best[at] = i;
        found += found < k;
    }
    for (size_t i = 0; i < k; i++) {
        want[i].value = i < found ? (double)best[i] : -1;
        want[k + i].value = i < found ? shown_value(a[best[i]]) : -INFINITY;
    }
}

// Other k; and sizes beside those at which step 25 needs one more level of tiles.
static const struct trial checked[] = {
    {1, 0, .k = 1},
    {1, 7, .k = 7},
    {1, 63, .k = 64},
    {1, 8192, .k = 64},
    {1, 8194, .k = 1, .offset_a = 1},
    {1, 8323, .k = 2, .block = 96},
    {1, 1 << 20, .k = 64},
    {1, (1 << 20) + 1, .k = 63},
    {1, (1 << 21) + 2, .k = 17, .offset_a = 3},
};

#define AT_EACH_SIZE(name)                                                                         \
    {1, 1 << 16, .data = (name)}, {1, 1 << 18, .data = (name)}, {1, 1 << 20, .data = (name)},      \
        {1, 1 << 22, .data = (name)}, {1, 1 << 24, .data = (name)}, {1, 1 << 26, .data = (name)},  \
    {                                                                                              \
        1, 1 << 28, .data = (name)                                                                 \
    }

static const struct trial shown[] = {
    {.rows = 1, .cols = 1 << 16}, {.rows = 1, .cols = 1 << 20}, {.rows = 1, .cols = 1 << 26}};
static const struct trial benched[] = {AT_EACH_SIZE("uniform"), AT_EACH_SIZE("ascending"),
                                       AT_EACH_SIZE("descending")};

const struct problem top_k_problem = {
    .name = "top-k",
    .element = sizeof(float),
    .data = {"ties", "zeros of both signs", "NaN and extremes", "nothing but NaN", "crowded",
             "descending", "ascending", "uniform"},
    .layout_for = layout,
    .fill = fill,
    .reference = reference,
    .answer_for_k = answer,
    .usual_k = 50,
    .max_k = MAX_K,
    .checked = TRIALS(checked),
    .shown = TRIALS(shown),
    .simulated = {.rows = 1, .cols = 1 << 16},
    .benched = TRIALS(benched),
    .on_random_shapes = {"step25"},
};
