// Random shapes, so that no step can have been tuned for them.
#include "bench.h"

static const double LEAST_POWER = 14, GREATEST_POWER = 27;

static int by_size(const void *x, const void *y)
{
    const struct trial *const a = x, *const b = y;
    const size_t a_size = a->rows * a->cols, b_size = b->rows * b->cols;
    return a_size != b_size ? (a_size > b_size) - (a_size < b_size)
                            : (a->rows > b->rows) - (a->rows < b->rows);
}

void draw_shapes(struct trial shapes[RANDOM_SHAPES], uint64_t seed, bool matrix)
{
    struct random random = {seed};
    for (size_t i = 0; i < RANDOM_SHAPES; i++) {
        const double size =
            exp2(LEAST_POWER + (GREATEST_POWER - LEAST_POWER) * random_positive(&random));
        const double share = random_positive(&random); // of the size's logarithm, for the rows
        // The shorter side is rounded first, and the longer side makes up for that.
        const size_t shorter = matrix ? (size_t)round(pow(size, fmin(share, 1 - share))) : 1;
        const size_t longer = (size_t)round(size / (double)shorter);
        shapes[i] = matrix && share > 0.5 ? (struct trial){.rows = longer, .cols = shorter}
                                          : (struct trial){.rows = shorter, .cols = longer};
    }
    qsort(shapes, RANDOM_SHAPES, sizeof shapes[0], by_size);
}
