// Attention for one new token in each of `rows` sequences, with room for `cols` keys. An element is
// 16 bytes. a: the bf16 keys, [rows][key heads][cols][dimension], and then the values. b: the bf16
// queries, [rows][heads][dimension], and then an int32_t length per sequence. out: like the
// queries.
#include "bf16_rows.h"
#include "floats.h"

enum { WIDTH = 8 };
enum { CLOSE, HUGE_SCORES, ANY_LENGTHS, UNEQUAL, FULL };

static size_t query_numbers(const struct sample *s)
{
    return s->rows * s->heads.queries * s->heads.dimension;
}

static size_t key_numbers(const struct sample *s)
{
    return s->rows * s->heads.keys * s->cols * s->heads.dimension;
}

static struct layout layout(const struct sample *s)
{
    const size_t count = query_numbers(s);
    return (struct layout){2 * key_numbers(s) / WIDTH, count / WIDTH + (s->rows + 3) / 4,
                           count * sizeof(uint16_t), count};
}

// Unequal lengths are the capacity, a half of it, a third, and so on.
static size_t unread(const struct sample *s)
{
    size_t keys = 0;
    for (size_t row = 0; row < s->rows && s->data == UNEQUAL; row++)
        keys += s->cols - s->cols / (row + 1);
    return 2 * keys * s->heads.keys * s->heads.dimension / WIDTH;
}

static size_t draw_length(const struct sample *s, size_t row, struct random *random)
{
    if (s->data != ANY_LENGTHS)
        return s->data == UNEQUAL ? s->cols / (row + 1) : s->cols;
    return row % 3 == 1 ? random_below(random, 2) * (s->cols > 0)
                        : random_below(random, s->cols + 1);
}

// Huge scores lie around 1000 or -1000, by turns. Whatever is past a length is NaN.
static void fill(const struct sample *s, struct random *random)
{
    const size_t dimension = s->heads.dimension, count = key_numbers(s);
    uint16_t *const keys = s->a, *const queries = s->b;
    int32_t *const lengths = (int32_t *)(queries + query_numbers(s));
    const bool huge = s->data == HUGE_SCORES;
    fill_around(keys, count, huge, 1.7f, random);
    fill_around(keys + count, count, 0, 1.7f, random);
    for (size_t head = 0; head < s->rows * s->heads.queries; head++)
        fill_around(queries + head * dimension, dimension,
                    !huge      ? 0
                    : head % 2 ? 100
                               : -100,
                    s->data == CLOSE ? 0.2f : 1.7f, random);
    for (size_t row = 0; row < s->rows; row++)
        lengths[row] = (int32_t)draw_length(s, row, random);
    for (size_t cache = 0; cache < 2 * s->rows * s->heads.keys; cache++) {
        const size_t length = (size_t)lengths[cache / s->heads.keys % s->rows];
        fill_around(keys + (cache * s->cols + length) * dimension, (s->cols - length) * dimension,
                    NAN, 0, random);
    }
}

// An error in a score is a relative error in its weight, so large products widen the magnitude.
static void work_out_head(const struct sample_work *work, size_t head)
{
    const struct sample *const s = work->sample;
    const size_t dimension = s->heads.dimension, count = key_numbers(s);
    const int32_t *const lengths = (int32_t *)((uint16_t *)s->b + query_numbers(s));
    const size_t cache = head / (s->heads.queries / s->heads.keys);
    const uint16_t *const query = (uint16_t *)s->b + head * dimension;
    const uint16_t *key = (uint16_t *)s->a + cache * s->cols * dimension;
    struct expected *const want = work->want + head * dimension;
    double max = -INFINITY, sum = 0;
    for (int32_t j = 0; j < lengths[head / s->heads.queries]; j++, key += dimension) {
        struct expected score = {0, 0};
        for (size_t i = 0; i < dimension; i++)
            add_term(&score, (double)bf16_to_float(query[i]) * bf16_to_float(key[i]));
        const double scale = 1 / sqrt((double)dimension), top = fmax(max, score.value * scale);
        const double weight = exp(score.value * scale - top), old = sum * exp(max - top);
        max = top, sum = old + weight;
        const double share = weight / sum, kept = old / sum;
        for (size_t i = 0; i < dimension; i++) {
            const double term = share * bf16_to_float(key[count + i]);
            want[i].value = want[i].value * kept + term;
            want[i].magnitude =
                want[i].magnitude * kept + fabs(term) * (1 + score.magnitude * scale / 8);
        }
    }
}

static void reference(const struct sample *s, struct expected *want)
{
    for_each_row(s->rows * s->heads.queries, s->heads.dimension * s->cols,
                 (struct sample_work){work_out_head, s, .want = want});
}

// With few SMs, a block's keys come from several sequences. The last three are for a GPU.
static const struct trial checked[] = {
    {0, 5, .heads = {2, 1, 64}},
    {2, 0, .heads = {2, 1, 64}},
    {1, 1, .heads = {1, 1, 128}},
    {1, 700, .heads = {2, 1, 64}},
    {1, 333, .heads = {3, 1, 128}},
    {2, 70, .heads = {7, 1, 64}, .sms = 2},
    {5, 40, .heads = {2, 2, 128}, .sms = 3},
    {1, 35, .heads = {13, 1, 128}},
    {3, 3, .heads = {5, 1, 128}, .sms = 1},
    {34, 3, .heads = {1, 1, 64}, .sms = 2},
    {1, 70001, .heads = {16, 2, 128}},
    {67, 1001, .heads = {15, 5, 64}},
    {70001, 3, .heads = {2, 1, 64}},
};

static const struct trial benched[] = {
    {1, 2048, .heads = {32, 8, 128}},
    {16, 4096, .heads = {32, 8, 128}},
    {8, 8191, .heads = {28, 4, 128}},
    {1, 2000, .heads = {9, 3, 64}},
    {1, 32768, .heads = {32, 32, 128}},
    {64, 777, .heads = {12, 12, 64}},
    {32, 8192, .heads = {32, 8, 128}, .data = "unequal lengths"},
};

const struct problem attention_problem = {
    .name = "attention",
    .matrix = true,
    .max_cols = 1 << 24,
    .element = WIDTH * sizeof(uint16_t),
    .data = {"close scores", "huge scores", "any lengths", "unequal lengths", "full caches"},
    .layout_for = layout,
    .fill = fill,
    .reference = reference,
    .answer = bf16_answer,
    .tolerance = one_bf16_rounding,
    .checked = TRIALS(checked),
    .shown = {benched, 3},
    .simulated = {1, 1024, .heads = {8, 2, 128}},
    .benched = TRIALS(benched),
    .usual_heads = {2, 1, 64},
    .unread = unread,
};
