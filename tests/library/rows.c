// The softmax and the norms.
#include "trials.h"

#include <math.h>

// Any but `in` and `out` may be NULL.
struct operands {
    struct array *in, *out, *weights, *biases, *residual, *sums;
};

static void *on_device(const struct array *x)
{
    return x != NULL ? x->device : NULL;
}

static void run_on(struct function f, struct arguments a, struct operands x)
{
    a.in = x.in->device;
    a.out = x.out->device;
    a.second = on_device(x.weights);
    a.third = on_device(f.kind == RMS_NORM ? x.residual : x.biases);
    a.second_out = on_device(x.sums);
    run(f, a);
}

static struct array *new_matrix(enum type type, struct arguments a, size_t stride)
{
    return new_array(type, a.rows > 0 && a.cols > 0 ? (a.rows - 1) * stride + a.cols : 0);
}

// Rows have their own centres. For the softmax, some are masked, and a few hold what spoils a row.
static struct array *new_input(struct function f, struct arguments a)
{
    struct array *const x = new_matrix(f.type, a, a.in_stride);
    for (size_t r = 0; r < a.rows && a.cols > 0; r++) {
        const double centre = below(3) ? 0 : 100 * fraction();
        const size_t oddity = f.kind <= SHORT_SOFTMAX ? below(24) : 99;
        const size_t masked = oddity < 6 ? below(a.cols) : oddity == 6 ? a.cols : 0;
        for (size_t c = 0; c < a.cols; c++)
            set(x, r * a.in_stride + c, c < masked ? -INFINITY : centre + 4 * fraction());
        if (oddity == 7 || oddity == 8)
            set(x, r * a.in_stride + below(a.cols), oddity == 7 ? NAN : INFINITY);
    }
    return x;
}

static struct array *new_parameters(enum type type, size_t cols)
{
    struct array *const x = new_array(type, cols);
    for (size_t c = 0; c < cols; c++)
        set(x, c, 2 * fraction());
    return x;
}

// An answer may be off by `error` before it is rounded to its type.
static void expect_near(struct array *out, size_t i, double want, double error)
{
    expect(out, i, want, error + rounding_error(out->type, fabs(want) + error));
}

static void expect_softmax(struct operands x, size_t from, size_t to, size_t cols)
{
    const double *const in = x.in->before + from;
    double max = -INFINITY, sum = 0;
    for (size_t c = 0; c < cols; c++)
        max = fmax(max, in[c]);
    for (size_t c = 0; c < cols; c++)
        sum += exp(in[c] - max);
    for (size_t c = 0; c < cols; c++) {
        const double want = exp(in[c] - max) / sum;
        expect_near(x.out, to + c, want, want * 1e-5);
    }
}

static double with_residual(struct operands x, size_t i)
{
    const double residual = x.residual != NULL ? x.residual->before[i] : 0;
    return rounded(x.in->type, (float)(x.in->before[i] + residual));
}

static void expect_norm(struct function f, struct operands x, size_t from, size_t to,
                        struct arguments a)
{
    double mean = 0, variance = 0;
    for (size_t c = 0; c < a.cols && f.kind == LAYER_NORM; c++)
        mean += x.in->before[from + c] / (double)a.cols;
    for (size_t c = 0; c < a.cols; c++)
        variance += pow(with_residual(x, from + c) - mean, 2) / (double)a.cols;
    const double scale = 1 / sqrt(variance + a.eps), of_mean = fabs(mean) * scale * 1e-6;
    for (size_t c = 0; c < a.cols; c++) {
        const double sum = with_residual(x, from + c), z = (sum - mean) * scale;
        const double weight = x.weights != NULL ? x.weights->before[c] : 1;
        const double bias = x.biases != NULL ? x.biases->before[c] : 0;
        const double error = (1e-5 + of_mean) * (fabs(z) + (f.kind == LAYER_NORM)) * fabs(weight);
        expect_near(x.out, to + c, z * weight + bias, error + fabs(bias) * 1e-6);
        if (x.sums != NULL)
            expect(x.sums, to + c, sum, 0);
    }
}

static struct array *row_of(const struct array *x, size_t from, size_t cols)
{
    if (x == NULL)
        return NULL;
    struct array *const row = new_array(x->type, cols);
    for (size_t c = 0; c < cols; c++)
        set(row, c, x->before[from + c]);
    return row;
}

// One row of a batch that has been run, by itself and at another address, must get the same bits.
static void try_alone(struct function f, struct arguments a, struct operands batch)
{
    const size_t r = below(a.rows), from = r * a.in_stride, to = r * a.out_stride;
    struct operands x = batch;
    x.in = row_of(batch.in, from, a.cols);
    x.residual = row_of(batch.residual, from, a.cols);
    x.out = new_array(f.type, a.cols);
    x.sums = batch.sums != NULL ? new_array(f.type, a.cols) : NULL;
    for (size_t c = 0; c < a.cols; c++) {
        expect(x.out, c, batch.out->want[to + c], 0);
        if (x.sums != NULL)
            expect(x.sums, c, batch.sums->want[to + c], 0);
    }
    for (struct array **old = (struct array *[]){batch.out, batch.sums, NULL}; *old != NULL; old++)
        for (size_t i = 0; i < (*old)->count; i++)
            (*old)->want[i] = (*old)->before[i];
    a.rows = 1;
    a.in_stride = a.out_stride = a.cols;
    run_on(f, a, x);
}

static void try_shape(struct function f, struct arguments a, bool in_place)
{
    struct operands x = {.in = new_input(f, a)};
    x.out = in_place ? x.in : new_matrix(f.type, a, a.out_stride);
    a.eps = below(2) ? 1e-5f : 0.5f;
    if (f.kind >= RMS_NORM && below(4))
        x.weights = new_parameters(f.type, a.cols);
    if (f.kind == LAYER_NORM && below(4))
        x.biases = new_parameters(f.type, a.cols);
    if (f.kind == RMS_NORM && below(2)) {
        x.residual = new_input(f, a);
        x.sums = in_place && below(3) ? x.residual : new_matrix(f.type, a, a.out_stride);
        if (in_place && below(2)) { // each output takes the other's place
            x.out = x.sums;
            x.sums = x.in;
        }
    }
    for (size_t r = 0; r < a.rows && a.cols > 0; r++)
        if (f.kind <= SHORT_SOFTMAX)
            expect_softmax(x, r * a.in_stride, r * a.out_stride, a.cols);
        else
            expect_norm(f, x, r * a.in_stride, r * a.out_stride, a);
    run_on(f, a, x);
    if (a.rows > 0 && a.cols > 0)
        try_alone(f, a, x);
}

static size_t stride_for(size_t cols)
{
    return cols + (const size_t[]){0, 0, 8, 3}[below(4)];
}

void try_rows(struct function f, size_t most)
{
    struct arguments a = {.cols = length_up_to(below(2) || most < 2000 ? most : 2000)};
    a.cols += below(2) ? -a.cols % 8 : 0;
    a.rows = length_up_to(2 + most / (a.cols + 4));
    a.in_stride = stride_for(a.cols);
    const bool in_place = below(2);
    a.out_stride = in_place ? a.in_stride : stride_for(a.cols);
    try_shape(f, a, in_place);
}

// Several blocks may share such a row, and none may overwrite what another has yet to read.
void try_long_row_in_place(struct function f)
{
    enum { COLS = 40000 };
    try_shape(f, (struct arguments){.rows = 1, .cols = COLS, .in_stride = COLS, .out_stride = COLS},
              true);
}
