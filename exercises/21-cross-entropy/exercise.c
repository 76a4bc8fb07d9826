// What exercise 21 asks: the cross-entropy loss of each row of logits, given its label.
#include "exercise/problems.h"

#include <float.h>
#include <math.h>

enum { ROWS = 16, COLS = 384, BYTES = sizeof(float) * ROWS * COLS };
enum { CLOSE, HIGH, LOW, UNLIKELY, MASKED, PADDED, SHIFTED, OUTLIER, LOWEST, USUAL, KINDS };

static const struct {
    float centre, spread;
} kinds[KINDS] = {
    [CLOSE] = {0, 0.25f},       [HIGH] = {100, 2}, [LOW] = {-110, 2},     [UNLIKELY] = {0, 2},
    [MASKED] = {0, 2},          [PADDED] = {0, 2}, [SHIFTED] = {1e7f, 4}, [OUTLIER] = {0, 2},
    [LOWEST] = {-3e38f, 1e37f}, [USUAL] = {0, 8},
};

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, rows, rows * sizeof(float), rows};
}

// Fills one row, and returns its label. Some kinds treat odd and even rows differently.
static int fill_row(float *x, size_t cols, unsigned data, bool is_odd, struct random *random)
{
    enum { PYTORCH_PADDING = -100 };
    const bool padding = cols == 0 || (data == PADDED && random_below(random, 3) > 0);
    const int label = padding ? (random_bits(random) & 1 ? -1 : PYTORCH_PADDING)
                              : (int)random_below(random, cols);
    for (size_t i = 0; i < cols; i++) {
        x[i] = kinds[data].centre + kinds[data].spread * random_signed(random);
        if (data == LOWEST && is_odd)
            x[i] = -FLT_MAX;
        if ((padding && !is_odd) ||
            (data == MASKED && i != (size_t)label && random_below(random, 4) > 0))
            x[i] = -INFINITY;
    }
    if (data == UNLIKELY && !padding)
        x[label] -= 1000;
    if (data == OUTLIER && !padding)
        x[is_odd ? cols - 1 : random_below(random, cols)] += 1000;
    return label;
}

static void fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    int *const labels = sample->b;
    for (size_t row = 0; row < sample->rows; row++)
        labels[row] = fill_row(a + row * sample->cols, sample->cols, sample->data, row % 2, random);
}

// A relative error in the sum is an absolute one in its logarithm, so the magnitude is 1.
static void reference(const struct sample *sample, struct expected *want)
{
    const int *const labels = sample->b;
    for (size_t row = 0; row < sample->rows; row++) {
        if (labels[row] < 0)
            continue;
        const float *const x = (const float *)sample->a + row * sample->cols;
        double most = -INFINITY, sum = 0;
        for (size_t i = 0; i < sample->cols; i++)
            most = fmax(most, x[i]);
        for (size_t i = 0; i < sample->cols; i++)
            sum += exp(x[i] - most);
        want[row] = (struct expected){log(sum) + (most - x[labels[row]]), 1};
    }
}

// Enough for one warp per row, and for the fast __expf and __logf.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    (void)data;
    return (struct tolerance){8, rounding(job->cols / 32 + 128, POSITIVE).share};
}

static const struct trial shown[] = {{.rows = 16384, .cols = 1000}, {.rows = 512, .cols = 50257}};

static const struct problem problem = {
    .name = "cross-entropy",
    .matrix = true,
    .element = sizeof(float),
    .element_b = sizeof(int),
    .data = {[CLOSE] = "logits near 0",
             [HIGH] = "logits near 100",
             [LOW] = "logits near -110",
             [UNLIKELY] = "very unlikely labels",
             [MASKED] = "masked logits",
             [PADDED] = "rows of padding",
             [SHIFTED] = "logits near ten million",
             [OUTLIER] = "one logit far above the rest",
             [LOWEST] = "logits near -3e38",
             [USUAL] = "logits from -8 to 8"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .shown = TRIALS(shown),
};

static const struct trial trials[] = {
    {2, 600, .block = 0}, {1, 1025, .block = 1024}, {2, 4200, .block = 64}};

const struct exercise exercise = {
    .step = {"Cross-entropy by log-sum-exp", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .trials = TRIALS(trials),
    .counted = {.rows = ROWS, .cols = COLS},
    .budgets = {BUDGET(loaded_bytes, 0, BYTES + BYTES / 2,
                       "Load each logit once, into a variable, for both the maximum and the sum.")},
    .advice =
        {
            [CLOSE] = "These logits are harmless, so look at how the threads' results are joined. "
                      "Is every field of the summary shuffled, stored and merged?",
            [HIGH] = "expf overflows above 88.7. What can you subtract from every logit first?",
            [LOW] = "expf gives 0 below -104. Is it the row's own maximum that you subtract?",
            [UNLIKELY] = "The label's probability is too small for a float, but its logarithm is "
                         "not.",
            [MASKED] = "Most of these logits are -INFINITY, and -INFINITY minus -INFINITY is NaN.",
            [PADDED] = "A row with any negative label has a loss of 0, whatever its logits are.",
            [SHIFTED] = "Floats lie 1 apart here. Subtract the two large numbers from each other "
                        "first.",
            [OUTLIER] = "The maximum of a part of the row will not do. Rescale the sum whenever "
                        "the maximum grows.",
            [LOWEST] = "Does the maximum start below every float? -FLT_MAX is a logit like any "
                       "other. And even in double, subtract the two large numbers first.",
        },
    .advice_on_nan = "A thread with no logit keeps the identity. If its maximum is -INFINITY, "
                     "merging two such threads gives -INFINITY minus -INFINITY, which is NaN.",
};
