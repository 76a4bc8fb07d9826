// The functions whose answers are indices or counts.
#include "trials.h"

#include <math.h>

static void try_histogram(struct function f, size_t n)
{
    struct array *const in = new_array(BYTE, n), *const out = new_array(INDEX, 256);
    const size_t values = (size_t)1 << below(9);
    for (size_t value = 0; value < 256; value++)
        expect(out, value, 0, 0);
    for (size_t i = 0; i < n; i++) {
        const size_t value = 255 - below(values);
        set(in, i, (double)value);
        out->want[value]++;
    }
    run(f, (struct arguments){in->device, .out = out->device, .cols = n});
}

// Fractions, many ties, rising values, or hardly anything that can win.
static double element(size_t data, size_t i)
{
    switch (data) {
    case 0:
        return below(50) ? fraction() : NAN;
    case 1:
        return -(double)below(3);
    case 2:
        return (double)i;
    default:
        return below(500) ? NAN : -INFINITY;
    }
}

static void try_largest(struct function f, size_t n)
{
    const size_t k = f.kind == ARGMAX ? 1 : below(2) ? 1 + below(REDUCE_MAX_K) : 1 + 63 * below(2);
    struct array *const in = new_array(F32, n);
    struct array *const indices = new_array(INDEX, k), *const values = new_array(F32, k);
    for (size_t place = 0; place < k; place++) {
        expect(indices, place, NO_INDEX, 0);
        expect(values, place, -INFINITY, 0);
    }
    for (size_t i = 0, data = below(4); i < n; i++) {
        set(in, i, element(data, i));
        const double x = in->before[i];
        for (size_t place = k; place-- > 0 && !isnan(x);) {
            if (indices->want[place] != NO_INDEX && x <= values->want[place])
                break;
            if (place + 1 < k) {
                indices->want[place + 1] = indices->want[place];
                values->want[place + 1] = values->want[place];
            }
            indices->want[place] = (double)i;
            values->want[place] = x;
        }
    }
    const bool has_values = f.kind == TOP_K || below(2);
    if (!has_values)
        values->want[0] = values->before[0];
    run(f, (struct arguments){in->device, .out = indices->device, .cols = n, .count = k,
                              .second_out = has_values ? values->device : NULL});
}

void try_choices(struct function f, size_t most)
{
    (f.kind == HISTOGRAM ? try_histogram : try_largest)(f, length_up_to(most));
}
