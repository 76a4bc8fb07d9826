// Which rows equal a vector. a: rows x cols ints. b: cols ints. out: a bit for each row, 32 to an
// unsigned word, row 0 in the lowest bit of word 0. The bits past the last row are 0.
#include "harness/problem.h"

#include <string.h>

enum { ANYWHERE, AT_THE_START, AT_THE_END };

static struct layout layout(size_t rows, size_t cols)
{
    const size_t words = (rows + 31) / 32;
    return (struct layout){rows * cols, cols, words * sizeof(unsigned), words * 32};
}

// Every row is a copy of the vector. About half of them then get one element changed.
static void fill(const struct sample *sample, struct random *random)
{
    int *const a = sample->a, *const b = sample->b;
    const size_t cols = sample->cols;
    for (size_t col = 0; col < cols; col++)
        b[col] = (int)random_below(random, 3) - 1;

    for (size_t row = 0; row < sample->rows && cols > 0; row++) {
        memcpy(&a[row * cols], b, cols * sizeof *b);
        const size_t col = sample->data == ANYWHERE       ? random_below(random, cols)
                           : sample->data == AT_THE_START ? 0
                                                          : cols - 1;
        a[row * cols + col] += (int)random_below(random, 2);
    }
}

static void reference(const struct sample *sample, struct expected *want)
{
    const int *const a = sample->a;
    for (size_t row = 0; row < sample->rows; row++)
        want[row].value = memcmp(&a[row * sample->cols], sample->b, sample->cols * sizeof *a) == 0;
}

// Runs on the host. Reads one row's result from the words that the GPU wrote.
static bool row_matched(const unsigned *words, size_t row)
{
    return words[row / 32] >> (row % 32) & 1;
}

static double answer(const void *out, size_t row)
{
    return row_matched(out, row);
}

static const struct trial checked[] = {{.rows = 150, .cols = 361}, {.rows = 4000, .cols = 361}};
static const struct trial shown[] = {{.rows = 4000, .cols = 361}, {.rows = 250000, .cols = 361}};
static const struct trial benched[] = {
    {.rows = 4000, .cols = 361},
    {.rows = 4000, .cols = 384},
    {.rows = 1000000, .cols = 361},
    {.rows = 1000000, .cols = 384},
};

const struct problem row_match_problem = {
    .name = "row-match",
    .matrix = true,
    .element = sizeof(int),
    .data = {"rows that differ anywhere", "rows that differ at the start",
             "rows that differ at the end"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = answer,
    .checked = TRIALS(checked),
    .shown = TRIALS(shown),
    .simulated = {.rows = 400, .cols = 361},
    .benched = TRIALS(benched),
};
