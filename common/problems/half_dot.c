// The dot product in half precision. a, b: n values each, all bf16 or all fp16. out: one float.
#include "bf16_rows.h"
#include "floats.h"
#include "harness/device.h"

// LARGE is positive data whose products go up to 2^20, which is too much for an fp16.
enum { LARGE = POSITIVE, ZEROS };

// The integers are chosen as for a sum of at least this many, so that the answer fits in an fp16.
enum { LEAST_TERMS = 1 << 20 };

typedef uint16_t narrowing(float value);
typedef float widening(uint16_t bits);

struct conversion {
    uint16_t *to;
    const float *from;
    float scale;
    narrowing *narrow;
};

static void narrow_part(size_t first, size_t end, const void *context)
{
    const struct conversion c = *(const struct conversion *)context;
    for (size_t i = first; i < end; i++)
        c.to[i] = c.narrow(c.from[i] * c.scale);
}

static void fill(const struct sample *sample, struct random *random, narrowing *narrow)
{
    const size_t n = sample->cols, terms = n > LEAST_TERMS ? n : LEAST_TERMS;
    if (sample->data == ZEROS || n == 0)
        return;
    const float scale = sample->data == LARGE ? 1024 : 1;
    float *const floats = host_alloc(n * sizeof *floats);
    fill_terms(floats, n, terms, sample->data, random);
    in_parallel(n, n, narrow_part, &(struct conversion){sample->a, floats, scale, narrow});
    fill_factors(floats, n, terms, sample->data, random);
    in_parallel(n, n, narrow_part, &(struct conversion){sample->b, floats, scale, narrow});
    free(floats);
}

// The inputs are rounded before the right answer is worked out, so the bound is that of floats.
static inline void reference(const struct sample *sample, struct expected *want, widening *widen)
{
    const uint16_t *const a = sample->a, *const b = sample->b;
    struct expected sum = {0, 0};
    for (size_t i = 0; i < sample->cols; i++)
        add_term(&sum, (double)widen(a[i]) * widen(b[i]));
    *want = sum;
}

static void fill_bf16(const struct sample *sample, struct random *random)
{
    fill(sample, random, bf16_from_float);
}

static void fill_fp16(const struct sample *sample, struct random *random)
{
    fill(sample, random, fp16_from_float);
}

static void reference_bf16(const struct sample *sample, struct expected *want)
{
    reference(sample, want, bf16_to_float);
}

static void reference_fp16(const struct sample *sample, struct expected *want)
{
    reference(sample, want, fp16_to_float);
}

// Different alignments, the longest head and tail, and both sides of the
// most that one block takes.
static const struct trial checked[] = {
    {1, 77, .offset_b = 1},
    {1, 78, .offset_a = 1, .offset_b = 4},
    {1, 79, .offset_a = 2, .offset_b = 6},
    {1, 80, .offset_b = 5},
    {1, 81, .offset_a = 5, .offset_b = 3},
    {1, 14, .offset_a = 1},
    {1, 22, .offset_a = 1, .offset_b = 1},
    {1, 256, .block = 32},
    {1, 257, .block = 32},
    {1, 3001, .block = 32, .sms = 1, .blocks_per_sm = 2, .offset_a = 7, .offset_b = 2},
    {1, 5000011, .offset_a = 3, .offset_b = 6},
};

static const struct trial benched[] = {{.rows = 1, .cols = 1 << 12},
                                       {.rows = 1, .cols = 1 << 16},
                                       {.rows = 1, .cols = 1 << 20},
                                       {.rows = 1, .cols = 1 << 24},
                                       {.rows = 1, .cols = 1 << 28}};

#define HALF_DOT                                                                                   \
    OF_TWO_VECTORS(uint16_t),                                                                      \
        .data = {"small integers", "large values", "zeros", "signed values"},                      \
        .tolerance = grid_rounding, .checked = TRIALS(checked),                                    \
        .simulated = {.rows = 1, .cols = 1 << 16}, .benched = TRIALS(benched)

const struct problem half_dot_problem = {
    .name = "half-dot",
    HALF_DOT,
    .fill = fill_bf16,
    .reference = reference_bf16,
    .on_random_shapes = {"step18"},
};

const struct problem half_dot_fp16_problem = {
    .name = "half-dot-fp16",
    HALF_DOT,
    .fill = fill_fp16,
    .reference = reference_fp16,
};

// cuBLAS gives its answer in the type of the inputs. That last rounding loses up to half a spacing
// of the type, and is allowed a whole one: 2^16 float spacings for bf16, and 2^13 for fp16.
static struct layout half_answer_layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, rows * cols, sizeof(uint16_t), 1};
}

static double fp16_answer(const void *out, size_t i)
{
    return fp16_to_float(((const uint16_t *)out)[i]);
}

static struct tolerance bf16_tolerance(const struct job *job, unsigned data)
{
    return (struct tolerance){1 << 16, grid_rounding(job, data).share};
}

static struct tolerance fp16_tolerance(const struct job *job, unsigned data)
{
    return (struct tolerance){1 << 13, grid_rounding(job, data).share};
}

const struct problem bf16_answer_problem = {
    .layout = half_answer_layout, .answer = bf16_answer, .tolerance = bf16_tolerance};
const struct problem fp16_answer_problem = {
    .layout = half_answer_layout, .answer = fp16_answer, .tolerance = fp16_tolerance};
