// The functions that add. Half of the cases have small whole numbers, where no error is allowed.
#include "trials.h"

#include <math.h>

static bool is_exact;

struct sum {
    double value, magnitude;
};

static void add(struct sum *sum, double term)
{
    sum->value += term;
    sum->magnitude += fabs(term);
}

static void expect_sum(struct array *out, size_t i, struct sum sum)
{
    expect(out, i, sum.value,
           is_exact ? 0 : sum.magnitude * (out->type == F64 ? 0x1p-45 : 0x1p-18));
}

static struct array *new_terms(enum type type, size_t count)
{
    struct array *const x = new_array(type, count);
    for (size_t i = 0; i < count; i++)
        set(x, i, is_exact ? (const double[]){-2, -1, 1, 2}[below(4)] : fraction());
    return x;
}

static struct array *copy_of(const struct array *x)
{
    struct array *const copy = new_array(x->type, x->count);
    for (size_t i = 0; i < x->count; i++)
        set(copy, i, x->before[i]);
    return copy;
}

// A dot product is one row.
static void try_dots(struct function f, struct arguments a)
{
    const struct array *const in = new_terms(f.type, a.rows * a.cols);
    const struct array *const x = new_terms(f.type, a.cols);
    struct array *const out = new_array(f.type == F64 ? F64 : F32, a.rows);
    for (size_t r = 0; r < a.rows; r++) {
        struct sum sum = {0, 0};
        for (size_t c = 0; c < a.cols; c++)
            add(&sum, in->before[r * a.cols + c] * x->before[c]);
        expect_sum(out, r, sum);
        if (f.kind == DOT_ACCURATE && !is_exact)
            expect(out, r, sum.value, 2 * rounding_error(F32, sum.value) + sum.magnitude * 0x1p-40);
    }
    a.in = in->device;
    a.second = x->device;
    a.out = out->device;
    run(f, a);
    if (f.kind == DOT_SAME_BITS) { // from other addresses
        a.in = copy_of(in)->device;
        a.second = copy_of(x)->device;
        run(f, a);
    }
}

static void try_columns(struct function f, struct arguments a)
{
    const struct array *const in = new_terms(F32, a.count * a.rows * a.cols);
    struct array *const out = new_array(F32, a.count * a.cols);
    for (size_t m = 0; m < a.count; m++)
        for (size_t c = 0; c < a.cols; c++) {
            struct sum sum = {0, 0};
            for (size_t r = 0; r < a.rows; r++)
                add(&sum, in->before[(m * a.rows + r) * a.cols + c]);
            expect_sum(out, m * a.cols + c, sum);
        }
    a.in = in->device;
    a.out = out->device;
    run(f, a);
}

static void try_scan(struct function f, struct arguments a)
{
    struct array *const in = new_terms(F32, a.rows * a.cols);
    struct array *const out = below(2) ? in : new_array(F32, in->count);
    for (size_t r = 0; r < a.rows; r++) {
        struct sum sum = {0, 0};
        for (size_t i = r * a.cols; i < (r + 1) * a.cols; i++) {
            add(&sum, in->before[i]);
            expect_sum(out, i, sum);
        }
    }
    a.in = in->device;
    a.out = out->device;
    run(f, a);
}

// Segments are empty, near the mean, or now and then far longer. The last takes what is left.
static void try_segments(struct function f, struct arguments a)
{
    const struct array *const in = new_terms(F32, a.cols);
    struct array *const offsets = new_array(INDEX, a.count + 1);
    struct array *const out = new_array(F32, a.count);
    set(offsets, 0, 0);
    for (size_t s = 0, i = 0; s < a.count; s++) {
        const size_t length = below(a.count) ? below(3) * below(a.cols / a.count + 2) : a.cols / 3;
        struct sum sum = {0, 0};
        for (const size_t end = s + 1 < a.count ? i + length : a.cols; i < end && i < a.cols; i++)
            add(&sum, in->before[i]);
        set(offsets, s + 1, (double)i);
        expect_sum(out, s, sum);
    }
    a.in = in->device;
    a.second = offsets->device;
    a.out = out->device;
    run(f, a);
}

void try_sums(struct function f, size_t most)
{
    struct arguments a = {.rows = 1, .count = 1};
    is_exact = below(2);
    a.cols = f.kind == CHANNEL_SUMS ? below(REDUCE_MAX_CHANNELS + 1) : length_up_to(most);
    if (f.kind == ROW_DOTS || f.kind == COLUMN_SUMS || f.kind == SCAN_ROWS)
        a.cols = below(2) ? a.cols : length_up_to(most < 2000 ? most : 2000);
    const size_t room = most / (a.cols > 0 ? a.cols : 100);
    if (f.kind >= ROW_DOTS && f.kind != SCAN && f.kind != SEGMENT_SUMS)
        a.rows = length_up_to(room);
    if (f.kind == COLUMN_SUMS && below(2))
        a.count = length_up_to(room / (a.rows > 0 ? a.rows : 1));
    if (f.kind == SEGMENT_SUMS)
        a.count = length_up_to(most) + (a.cols > 0);

    if (f.kind <= ROW_DOTS)
        try_dots(f, a);
    else if (f.kind <= CHANNEL_SUMS)
        try_columns(f, a);
    else if (f.kind <= SCAN_ROWS)
        try_scan(f, a);
    else
        try_segments(f, a);
}

// A running sum of 0.1f rounds the same way many times over: 2^26 of them can be 1% off.
void try_tenths(struct function f, size_t n)
{
    struct array *const in = new_array(F32, n), *const offsets = new_array(INDEX, 2);
    struct array *const out = new_array(F32, 1);
    for (size_t i = 0; i < n; i++)
        set(in, i, 0.1f);
    set(offsets, 0, 0);
    set(offsets, 1, (double)n);
    expect(out, 0, (double)n * 0.1f, (double)n * 0.1f * 0x1p-18);
    run(f,
        (struct arguments){in->device, offsets->device, .out = out->device, .cols = n, .count = 1});
}
