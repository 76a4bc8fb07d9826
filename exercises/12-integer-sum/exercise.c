// What exercise 12 asks: a 64-bit sum of 32-bit integers.
#include "exercise/problems.h"

#include <limits.h>

enum { LARGE, VERY_NEGATIVE, LIMITS, ANY };

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, sizeof(long long), 1};
}

static void fill(const struct sample *sample, struct random *random)
{
    int *const a = sample->a;
    for (size_t i = 0; i < sample->cols; i++) {
        const int size = INT_MAX - (int)random_below(random, 1 << 30);
        const bool negative =
            sample->data == ANY ? random_bits(random) & 1 : sample->data == VERY_NEGATIVE;
        a[i] = negative ? -size : size;
        if (sample->data == LIMITS)
            a[i] = i % 3 == 2 ? INT_MAX : INT_MIN;
    }
}

static void reference(const struct sample *sample, struct expected *want)
{
    const int *const a = sample->a;
    long long sum = 0;
    for (size_t i = 0; i < sample->cols; i++) {
        sum += a[i];
        want->magnitude += fabs((double)a[i]);
    }
    want->value = (double)sum;
}

static const struct problem problem = {
    .name = "integer-sum",
    .element = sizeof(int),
    .data = {[LARGE] = "large integers",
             [VERY_NEGATIVE] = "large negative integers",
             [LIMITS] = "INT_MIN and INT_MAX",
             [ANY] = "integers of both signs"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = long_long_answer,
    .shown = TRIALS(vector_shown),
};

const struct exercise exercise = {
    .step = {"An integer sum without overflow", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets = {FEW_ATOMICS(COUNTED_BLOCKS)},
};
