// What exercise 14 asks: the product of 2 x 2 matrices modulo a prime, in order.
#include "exercise/problems.h"

enum { PRIME = 65521 };

struct matrix {
    uint32_t at[2][2];
};

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, 0, sizeof(struct matrix), 4};
}

// Each has determinant 1, so that no long product collapses to zero.
static void fill(const struct sample *sample, struct random *random)
{
    struct matrix *const a = sample->a;
    for (size_t i = 0; i < sample->cols; i++) {
        const uint32_t x = (uint32_t)random_below(random, PRIME);
        const uint32_t y = (uint32_t)random_below(random, PRIME);
        a[i] = (struct matrix){{{(1 + x * y) % PRIME, x}, {y, 1}}};
    }
}

static struct matrix times(struct matrix l, struct matrix r)
{
    struct matrix product;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            product.at[i][j] =
                (l.at[i][0] * r.at[0][j] % PRIME + l.at[i][1] * r.at[1][j] % PRIME) % PRIME;
    return product;
}

static double answer(const void *out, size_t i)
{
    return ((const uint32_t *)out)[i];
}

static void reference(const struct sample *sample, struct expected *want)
{
    struct matrix product = {{{1, 0}, {0, 1}}};
    for (size_t i = 0; i < sample->cols; i++)
        product = times(product, ((const struct matrix *)sample->a)[i]);
    for (size_t i = 0; i < 4; i++)
        want[i].value = answer(&product, i);
}

static const struct trial shown[] = {{1, 1 << 14, .block = 0}, {1, 1 << 22, .block = 0}};

static const struct problem problem = {
    .name = "ordered-product",
    .element = sizeof(struct matrix),
    .data = {"matrices that do not commute"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = answer,
    .shown = TRIALS(shown),
};

const struct exercise exercise = {
    .step = {"An ordered product of matrices", &problem, .block = BLOCK,
             .accepts = POWER_OF_TWO_FROM_64},
    .counted = {.rows = 1, .cols = COUNTED_N / 2},
};
