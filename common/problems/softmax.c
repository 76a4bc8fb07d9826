// The softmax of each row. a, out: rows x cols bf16. out[r][c] = exp(a[r][c]) / the row's sum of
// such terms. As in PyTorch, -inf gives 0, and a row is all NaN if it holds NaN or +inf, or only
// -inf.
#include "bf16_rows.h"

enum { CLOSE, HUGE_LOGITS, MASKED, NOT_FINITE, LOGITS };

// From row to row, the logits lie around another level. Some levels overflow exp, or make every
// term 0, and the last overflow even a difference.
static void fill_huge(uint16_t *x, size_t cols, size_t turn, struct random *random)
{
    static const float levels[][2] = {{1000, 16},      {-1000, 16},  {0, 120},
                                      {-3e38f, 1e36f}, {1e9f, 1e7f}, {0, 3.3e38f}};
    const float *const level = levels[turn % (sizeof levels / sizeof levels[0])];
    fill_around(x, cols, level[0], level[1], random);
}

// What is left of a row is its start, its end, or a few landmarks.
static void fill_masked(uint16_t *x, size_t cols, size_t turn, struct random *random)
{
    const size_t kept = 1 + random_below(random, cols);
    fill_around(x, cols, -INFINITY, 0, random);
    if (turn % 3 == 0)
        fill_landmarks(x, cols, random);
    else
        fill_around(turn % 3 == 1 ? x : x + cols - kept, kept, 0, 4, random);
}

// The fourth row of each turn is an ordinary one, which its neighbours must not spoil.
static void fill_not_finite(uint16_t *x, size_t cols, size_t turn, struct random *random)
{
    static const float special[] = {-INFINITY, INFINITY, NAN, 0, NAN};
    const bool masked = turn % 5 == 0 || turn % 5 == 4;
    fill_around(x, cols, masked ? -INFINITY : 0, 4, random);
    x[random_below(random, cols)] = bf16_from_float(special[turn % 5]);
}

static void fill(const struct sample *sample, struct random *random)
{
    const size_t cols = sample->cols, first_turn = random_below(random, 30);
    if (sample->data == CLOSE || sample->data == LOGITS) {
        fill_around(sample->a, sample->rows * cols, 0, sample->data == CLOSE ? 0.5f : 8, random);
        return;
    }
    for (size_t row = 0; row < sample->rows && cols > 0; row++) {
        uint16_t *const x = (uint16_t *)sample->a + row * cols;
        if (sample->data == HUGE_LOGITS)
            fill_huge(x, cols, first_turn + row, random);
        else if (sample->data == MASKED)
            fill_masked(x, cols, row, random);
        else
            fill_not_finite(x, cols, first_turn + row, random);
    }
}

// The error of a float's exp(-d) grows with d, and so does the magnitude that we allow for it.
static void softmax_of_row(const struct sample_work *work, size_t row)
{
    const size_t cols = work->sample->cols;
    const uint16_t *const x = (uint16_t *)work->sample->a + row * cols;
    struct expected *const want = work->want + row * cols;
    double max = -INFINITY, sum = 0;
    for (size_t col = 0; col < cols; col++)
        max = bf16_to_float(x[col]) > max ? bf16_to_float(x[col]) : max;
    for (size_t col = 0; col < cols; col++) {
        const double d = max - bf16_to_float(x[col]), term = exp(-d);
        want[col] = (struct expected){term, term > 0 ? term * (1 + d / 32) : 0};
        sum += term;
    }
    for (size_t col = 0; col < cols; col++)
        want[col] = (struct expected){want[col].value / sum, want[col].magnitude / sum};
}

static void reference(const struct sample *s, struct expected *want)
{
    if (s->cols > 0)
        for_each_row(s->rows, s->cols, (struct sample_work){softmax_of_row, s, .want = want});
}

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, rows * cols * sizeof(uint16_t), rows * cols};
}

// Small blocks and few SMs bring the paths of large inputs within the simulator's reach.
static const struct trial checked[] = {
    {.rows = 19, .cols = 77, .sms = 1},
    {.rows = 59, .cols = 77, .sms = 1},
    {.rows = 41, .cols = 104, .sms = 1},
    {.rows = 3, .cols = 301},
    {.rows = 5, .cols = 1101, .block = 64, .sms = 1},
    {.rows = 3, .cols = 2501, .block = 64, .sms = 1},
    {.rows = 3, .cols = 301, .offset_a = 3, .block = 64},
    {.rows = 3, .cols = 301, .offset_a = 8},
    {.rows = 3000001, .cols = 5},
    {.rows = 4099, .cols = 1024},
    {.rows = 131, .cols = 16384},
    {.rows = 7, .cols = 32775},
    {.rows = 67, .cols = 50257},
    {.rows = 7, .cols = 50257, .offset_a = 1},
};

static const struct trial long_checked[] = {
    {.rows = 3, .cols = 1501, .block = 32},
    {.rows = 2, .cols = 2501, .block = 64},
    {.rows = 2, .cols = 1101, .block = 32, .offset_a = 3},
    {.rows = 1, .cols = 33001, .block = 32},
    {.rows = 3000001, .cols = 5},
    {.rows = 67, .cols = 50257},
    {.rows = 7, .cols = 50257, .offset_a = 1},
    {.rows = 8, .cols = 131072},
    {.rows = 1, .cols = 151936},
    {.rows = 15, .cols = 262144},
    {.rows = 2, .cols = 2500009},
};

#define SOFTMAX                                                                                    \
    .matrix = true, .element = sizeof(uint16_t),                                                   \
    .data = {"close logits", "huge logits", "masked logits", "infinities and NaN", "logits"},      \
    .layout = layout, .fill = fill, .reference = reference, .answer = bf16_answer,                 \
    .tolerance = one_bf16_rounding, .large_output = true

const struct problem softmax_problem = {
    .name = "softmax",
    SOFTMAX,
    .checked = TRIALS(checked),
    .shown = {row_shapes + 1, 3},
    .simulated = {.rows = 8, .cols = 4096, .sms = 1},
    .benched = {row_shapes, SHORT_SHAPES},
};

const struct problem long_softmax_problem = {
    .name = "long-softmax",
    SOFTMAX,
    .checked = TRIALS(long_checked),
    .shown = {row_shapes + SHORT_SHAPES + 2, 3},
    .simulated = {.rows = 1, .cols = 32768},
    .benched = {row_shapes + SHORT_SHAPES, LONG_SHAPES},
};
