// Step 27: the top-k of each row, and sampling. The reference is a sort, and sums in double.
#include "trials.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// How far the sums in float may move a boundary, as a share of the row's weight.
static const double SLACK = 1e-5;

enum { SPREAD, TIES, RISING, MASKED, EXTREMES, KINDS };

static double logit(size_t data, size_t i, size_t cols)
{
    static const double extremes[] = {NAN, -INFINITY, INFINITY, 3e38, -3e38, -0.0, 0.0};
    switch (data) {
    case SPREAD:
        return 8 * fraction();
    case TIES:
        return -(double)below(3);
    case RISING:
        return (double)i / 64;
    case MASKED: // about three tokens are left, and sometimes none
        return below(cols + 1) < 3 ? 4 * fraction() : below(2) ? NAN : -INFINITY;
    default:
        return below(cols + 9) < 9 ? extremes[below(7)] : -1000 + fraction();
    }
}

// Each row has a kind of data of its own. What lies between the rows would win if it were read.
static struct array *new_logits(struct function f, struct arguments *a, size_t most)
{
    a->cols = length_up_to(most);
    a->rows = below(12) ? 1 + length_up_to(most / (a->cols + 64) / 4 + 2) : 0;
    a->in_stride = a->cols + below(2) * below(10);
    struct array *const in = new_array(f.type, a->rows * a->in_stride);
    for (size_t row = 0; row < a->rows; row++)
        for (size_t i = 0, data = below(KINDS); i < a->in_stride; i++)
            set(in, row * a->in_stride + i, i < a->cols ? logit(data, i, a->cols) : INFINITY);
    a->in = in->device;
    return in;
}

static int by_rank(const void *first, const void *second)
{
    const double *const x = *(const double *const *)first, *const y =
                                                               *(const double *const *)second;
    if (*x == *y || (isnan(*x) && isnan(*y)))
        return x < y ? -1 : 1;
    return isnan(*x) || *x > *y ? -1 : 1;
}

// The addresses of a row's k best elements, and then NULL. A k of 0 leaves them all, unsorted.
static const double **best_of(const double *x, size_t cols, size_t k, bool nan_wins)
{
    const double **const best = calloc(cols + k + 1, sizeof *best);
    size_t count = 0;
    for (size_t i = 0; i < cols; i++)
        if (nan_wins || !isnan(x[i]))
            best[count++] = &x[i];
    if (k > 0) {
        qsort(best, count, sizeof *best, by_rank);
        best[k] = NULL;
    }
    return best;
}

static void try_top_k_rows(struct function f, size_t most)
{
    struct arguments a = {.count = 1 + below(REDUCE_MAX_K), .nan = below(2)};
    const struct array *const in = new_logits(f, &a, most);
    struct array *const indices = new_array(INDEX, a.rows * a.count);
    struct array *const values = new_array(f.type, a.rows * a.count);
    for (size_t row = 0; row < a.rows; row++) {
        const double *const x = in->before + row * a.in_stride;
        const double **const best = best_of(x, a.cols, a.count, a.nan == REDUCE_NAN_WINS);
        for (size_t i = 0; i < a.count; i++) {
            expect(indices, row * a.count + i, best[i] ? (double)(best[i] - x) : NO_INDEX, 0);
            expect(values, row * a.count + i, best[i] ? *best[i] : -INFINITY, 0);
        }
        free(best);
    }
    a.out = indices->device, a.second_out = values->device;
    run(f, a);
}

// Fills in the sum of the weights before each of the best tokens. Returns how many top-p keeps, or
// SIZE_MAX if rounding could change that.
static size_t add_weights(const double **best, struct arguments a, double *before)
{
    double max = -DBL_MAX;
    size_t count = 0, kept = 0;
    for (; best[count] != NULL; count++)
        max = fmax(max, *best[count]);
    for (size_t i = 0; i < count; i++)
        before[i + 1] = before[i] + (*best[i] == max ? 1 : exp((*best[i] - max) / a.temperature));
    for (size_t i = 0; i < count; i++) {
        const double excess = before[i] - a.top_p * before[count];
        if (i > 0 && a.top_p < 1 && fabs(excess) < SLACK * before[count])
            return SIZE_MAX;
        kept += i == 0 || excess < 0;
    }
    return kept;
}

// Sets a row's random number, and returns its token. Mostly that is the middle of the share of a
// token that is drawn at random. Where no token has a clear share, it returns NaN.
static double aim(const double *x, struct arguments a, double *u)
{
    const double **const best = best_of(x, a.cols, a.temperature == 0 ? 1 : a.count, false);
    double *const before = calloc(a.cols + 1, sizeof *before), token = NAN;
    const size_t kept = add_weights(best, a, before);
    const double total = kept == SIZE_MAX ? NAN : before[kept];
    const double end = below(4) ? NAN : (double)below(2); // or the first token, or the last
    const double target = (isnan(end) ? fabs(fraction()) : end) * total * (1 - 1e-12);
    for (size_t i = 0; total > 0 && i < kept; i++)
        if (before[i] <= target && before[i + 1] - before[i] > 4 * SLACK * total &&
            before[i + 1] > target && (isnan(end) || i == (end == 0 ? 0 : kept - 1))) {
            *u = isnan(end) ? (before[i] + before[i + 1]) / 2 / total : end * (1 - 0x1p-24);
            token = (double)(best[i] - x);
        }
    // A later token may weigh more than 0, but too little to change a sum. Rounding can draw it.
    for (size_t i = kept; end == 1 && a.top_p == 1 && !isnan(token) && best[i] != NULL; i++)
        if ((*best[i] - x[(size_t)token]) / a.temperature > log(FLT_TRUE_MIN))
            token = NAN;
    free(best), free(before);
    return total == 0 ? NO_INDEX : token;
}

static void try_sample(struct function f, size_t most)
{
    static const float temperatures[] = {0, 1e-40f, 0.05f, 0.7f, 1, 1, 3, 1e6f};
    static const float top_ps[] = {0, 0.33f, 0.91f, 1};
    struct arguments a = {.count = below(3) ? 1 + below(REDUCE_MAX_K) : 0};
    a.temperature = temperatures[below(8)];
    a.top_p = a.count > 0 ? top_ps[below(4)] : 1;
    const struct array *const in = new_logits(f, &a, most);
    struct array *const uniform = new_array(F32, a.rows), *const tokens = new_array(INDEX, a.rows);
    for (size_t row = 0; row < a.rows; row++) {
        double u = 0.5;
        const double token = aim(in->before + row * a.in_stride, a, &u);
        set(uniform, row, u);
        expect(tokens, row, isnan(token) ? 0 : token, isnan(token) ? (double)a.cols : 0);
    }
    a.second = uniform->device, a.out = tokens->device;
    run(f, a);
}

void try_tokens(struct function f, size_t most)
{
    (f.kind == SAMPLE ? try_sample : try_top_k_rows)(f, most);
}

// Draws from `rows` copies of a row, with the given random numbers. The caller checks the tokens.
static const double *draw_many(struct function f, struct arguments a, const double *row,
                               const double *u)
{
    free_arrays();
    struct array *const in = new_array(f.type, a.rows * a.cols);
    struct array *const uniform = new_array(F32, a.rows), *const tokens = new_array(INDEX, a.rows);
    for (size_t r = 0; r < a.rows; r++) {
        for (size_t i = 0; i < a.cols; i++)
            set(in, r * a.cols + i, row[i]);
        set(uniform, r, u[r]);
        expect(tokens, r, (double)(a.cols - 1) / 2, (double)(a.cols - 1) / 2);
    }
    a.in = in->device, a.in_stride = a.cols, a.second = uniform->device, a.out = tokens->device;
    run(f, a);
    return tokens->want;
}

// The weights are 8 1 4 0 2 1. The counts must be within four standard deviations.
void try_frequencies(struct function f, size_t draws)
{
    enum { COLS = 6 };
    static const double row[COLS] = {3, 0, 2, -INFINITY, 1, 0};
    static const struct {
        size_t k;
        float top_p;
        double chances[COLS];
    } cases[] = {{0, 1, {8 / 16., 1 / 16., 4 / 16., 0, 2 / 16., 1 / 16.}},
                 {4, 1, {8 / 15., 1 / 15., 4 / 15., 0, 2 / 15., 0}},
                 {4, 0.85f, {8 / 14., 0, 4 / 14., 0, 2 / 14., 0}}};
    double *const u = calloc(draws, sizeof *u);
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        for (size_t r = 0; r < draws; r++)
            u[r] = (double)below(1 << 24) / (1 << 24);
        const struct arguments a = {.rows = draws,
                                    .cols = COLS,
                                    .count = cases[c].k,
                                    .temperature = 1 / logf(2),
                                    .top_p = cases[c].top_p};
        const double *const tokens = draw_many(f, a, row, u);
        double counts[COLS] = {0};
        for (size_t r = 0; r < draws; r++)
            counts[(size_t)tokens[r]]++;
        for (size_t i = 0; i < COLS; i++) {
            const double mean = (double)draws * cases[c].chances[i];
            if (fabs(counts[i] - mean) > 4 * sqrt(mean * (1 - cases[c].chances[i])))
                fail("token %zu came %.0f times, and not about %.0f", i, counts[i], mean);
        }
    }
    free(u);
}

// Every second token is masked. The random numbers are the floats around each boundary, where a
// scan may rise on a weight of 0, and some that are out of range.
void try_boundaries(struct function f, size_t cols)
{
    enum { AROUND = 7, WILD = 6 };
    static const double wild[WILD] = {0, 1 - 0x1p-24, 1, 7, -1, NAN};
    const size_t rows = WILD + cols / 2 * AROUND;
    double *const row = calloc(cols, sizeof *row), *const u = calloc(rows, sizeof *u);
    double total = 0, sum = 0;
    for (size_t i = 0; i < cols; i++) {
        row[i] = i % 2 && i + 1 < cols ? rounded(f.type, fraction()) : below(2) ? -INFINITY : NAN;
        total += row[i] > -INFINITY ? exp(row[i]) : 0;
    }
    for (size_t r = 0; r < WILD; r++)
        u[r] = wild[r];
    for (size_t i = 1; i + 1 < cols; i += 2) {
        sum += exp(row[i]);
        for (size_t j = 0; j < AROUND; j++)
            u[WILD + i / 2 * AROUND + j] = sum / total * (1 + ((double)j - 3) * 0x1p-24);
    }
    for (size_t k = 0; k <= REDUCE_MAX_K; k += REDUCE_MAX_K) {
        const struct arguments a = {
            .rows = k == 0 ? rows : WILD, .cols = cols, .count = k, .temperature = 1, .top_p = 1};
        const double *const tokens = draw_many(f, a, row, u);
        for (size_t r = 0; r < a.rows; r++)
            if (!(row[(size_t)tokens[r]] > -INFINITY))
                fail("%.9g drew token %.0f, which is masked", u[r], tokens[r]);
    }
    free(row), free(u);
}
