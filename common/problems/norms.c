// RMSNorm and LayerNorm of each row. a, out: rows x cols bf16. b: cols bf16 weights, and for
// LayerNorm as many biases after them.
//
//   RMSNorm    out[r][c] = a[r][c] / sqrt(the row's mean square + 1e-6) * weight[c]
//   LayerNorm  out[r][c] = (a[r][c] - mean) / sqrt(variance + 1e-6) * weight[c] + bias[c]
#include "bf16_rows.h"

static const double EPS = 1e-6;

enum { LANDMARKS, EXTREME, OFFSET, SIGNED_VALUES };

// Rows so small that eps counts, rows of zeros, rows whose squares overflow fp16, and rows with an
// infinity or a NaN, which must not spoil their neighbours.
static void fill_extreme(uint16_t *x, size_t cols, size_t turn, struct random *random)
{
    static const float spreads[] = {0.002f, 0, 1e12f, 1, 1};
    fill_around(x, cols, 0, spreads[turn % 5], random);
    if (turn % 5 >= 3)
        x[random_below(random, cols)] = bf16_from_float(turn % 5 == 3 ? INFINITY : NAN);
}

static void fill_rms(const struct sample *sample, struct random *random)
{
    const size_t cols = sample->cols;
    fill_around(sample->b, cols, 0, 2, random);
    // Far from zero, the mean of the squares less the square of the mean cancels.
    if (sample->data == OFFSET || sample->data == SIGNED_VALUES) {
        fill_around(sample->a, sample->rows * cols, sample->data == OFFSET ? 253 : 0, 2, random);
        return;
    }
    for (size_t row = 0; row < sample->rows && cols > 0; row++) {
        uint16_t *const x = (uint16_t *)sample->a + row * cols;
        if (sample->data == LANDMARKS)
            fill_landmarks(x, cols, random);
        else
            fill_extreme(x, cols, row, random);
    }
}

static void fill_layer(const struct sample *sample, struct random *random)
{
    fill_rms(sample, random);
    if (sample->cols > 0)
        fill_around((uint16_t *)sample->b + sample->cols, sample->cols, 0, 0.125f, random);
}

// RMSNorm is LayerNorm with no mean and no bias.
static void normalise(const struct sample_work *work, size_t row, bool centred)
{
    const size_t cols = work->sample->cols;
    const uint16_t *const x = (uint16_t *)work->sample->a + row * cols, *const b = work->sample->b;
    struct expected *const want = work->want + row * cols;
    double sum = 0, sizes = 0, squares = 0;
    for (size_t col = 0; col < cols && centred; col++) {
        sum += bf16_to_float(x[col]);
        sizes += fabsf(bf16_to_float(x[col]));
    }
    const double mean = sum / (double)cols, size = sizes / (double)cols;
    for (size_t col = 0; col < cols; col++)
        squares += (bf16_to_float(x[col]) - mean) * (bf16_to_float(x[col]) - mean);
    const double scale = 1 / sqrt(squares / (double)cols + EPS);
    for (size_t col = 0; col < cols; col++) {
        const double from_mean = bf16_to_float(x[col]) - mean;
        const double factor = scale * bf16_to_float(b[col]);
        const double bias = centred ? bf16_to_float(b[cols + col]) : 0;
        // The mean's own error is a few roundings of `size`, and not `depth` of them.
        want[col] = (struct expected){from_mean * factor + bias,
                                      (fabs(from_mean) + size / 8) * fabs(factor) + fabs(bias)};
    }
}

static void rms_of_row(const struct sample_work *work, size_t row)
{
    normalise(work, row, false);
}

static void layer_of_row(const struct sample_work *work, size_t row)
{
    normalise(work, row, true);
}

static void rms_reference(const struct sample *s, struct expected *want)
{
    if (s->cols > 0)
        for_each_row(s->rows, s->cols, (struct sample_work){rms_of_row, s, .want = want});
}

static void layer_reference(const struct sample *s, struct expected *want)
{
    if (s->cols > 0)
        for_each_row(s->rows, s->cols, (struct sample_work){layer_of_row, s, .want = want});
}

// vLLM and transformers round the scaled value to bf16, and again after the weight. The first
// rounding moves the result by up to 2^-8 of itself.
static struct tolerance two_bf16_roundings(const struct job *job, unsigned data)
{
    struct tolerance tolerance = one_bf16_rounding(job, data);
    tolerance.share += 0x1p-8;
    return tolerance;
}

static struct layout rms_layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, cols, rows * cols * sizeof(uint16_t), rows * cols};
}

static struct layout layer_layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 2 * cols, rows * cols * sizeof(uint16_t), rows * cols};
}

// Small blocks and few SMs bring the paths of large inputs within the simulator's reach.
static const struct trial checked[] = {
    {.rows = 5, .cols = 72, .block = 64},
    {.rows = 3, .cols = 1096, .block = 64},
    {.rows = 5, .cols = 141, .block = 32},
    {.rows = 5, .cols = 261, .block = 32},
    {.rows = 5, .cols = 320},
    {.rows = 2, .cols = 4501, .block = 64},
    {.rows = 1, .cols = 2504, .block = 64, .sms = 1, .offset_b = 1},
    {.rows = 3, .cols = 301, .block = 64, .offset_a = 3},
    {.rows = 3000001, .cols = 5},
    {.rows = 40001, .cols = 77},
    {.rows = 515, .cols = 4096},
    {.rows = 131, .cols = 16384},
    {.rows = 135, .cols = 50257},
    {.rows = 7, .cols = 50257, .offset_a = 1, .offset_b = 2},
    {.rows = 8, .cols = 131072},
    {.rows = 1, .cols = 151936},
};

#define NORM                                                                                       \
    .matrix = true, .element = sizeof(uint16_t),                                                   \
    .data = {"a few values among zeros", "extreme values", "values far from zero",                 \
             "signed values"},                                                                     \
    .answer = bf16_answer, .large_output = true, .checked = TRIALS(checked),                       \
    .shown = {row_shapes + 1, 3}, .simulated = {.rows = 8, .cols = 4096}

const struct problem rms_norm_problem = {
    .name = "rms-norm",
    NORM,
    .layout = rms_layout,
    .fill = fill_rms,
    .reference = rms_reference,
    .tolerance = two_bf16_roundings,
    .benched = TRIALS(row_shapes),
};

const struct problem layer_norm_problem = {
    .name = "layer-norm",
    NORM,
    .layout = layer_layout,
    .fill = fill_layer,
    .reference = layer_reference,
    .tolerance = one_bf16_rounding,
    .benched = {row_shapes, SHORT_SHAPES},
};
