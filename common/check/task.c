// What PROBLEM= can name.
#include "checker.h"
#include "exercise/problems.h"
#include "problems/halves.h"
#include "problems/sampling.h"

bool has_bins(const struct task *task)
{
    return task->answers == K_ANSWERS && task->arithmetic == COUNTS;
}

static void squared_error(const struct sample *row, struct expected *want)
{
    const float *const a = row->a, *const b = row->b;
    for (size_t i = 0; i < row->cols; i++)
        add_term(want, pow((double)a[i] - b[i], 2) / (double)row->cols);
}

// b is the row's label. A relative error in the sum is an absolute one in its logarithm.
static void cross_entropy(const struct sample *row, struct expected *want)
{
    const uint16_t *const x = row->a;
    double most = -INFINITY, sum = 0;
    for (size_t i = 0; i < row->cols; i++)
        most = fmax(most, bf16_to_float(x[i]));
    for (size_t i = 0; i < row->cols; i++)
        sum += exp(bf16_to_float(x[i]) - most);
    want->value =
        row->cols > 0 ? log(sum) + (most - bf16_to_float(x[*(const size_t *)row->b])) : NAN;
    want->magnitude = 1 + want->value + fabs(most) / 64;
}

// A row may be added up in one loop. There is no agreed token for one that is all masked.
static void token(const struct sample *row, struct expected *want)
{
    *want = next_token(row->a, row->cols, row->k, *(const float *)row->b, row->cols);
    want->magnitude = want->value < 0 ? INFINITY : want->magnitude;
}

static void histogram(const struct sample *row, struct expected *want)
{
    for (const float *a = row->a; a < (const float *)row->a + row->cols; a++)
        if (*a >= 0 && *a < (float)row->k)
            want[(size_t)*a].value++;
}

static void count_equal(const struct sample *row, struct expected *want)
{
    for (size_t i = 0; i < row->cols; i++)
        want->value += ((const float *)row->a)[i] == (float)row->k;
}

static void keep_positive(const struct sample *row, struct expected *want)
{
    for (const float *a = row->a; a < (const float *)row->a + row->cols; a++)
        if (*a > 0)
            want++->value = *a;
}

// clang-format off
static const struct kind terms[] = {
    {"small integers", "small integers", .scale = 1},
    {"positive values", "positive floats", .scale = 1},
    {"huge values", "positive floats", .scale = 1e9, .is_hard = true},
    {"signed values", "signed floats", .scale = 1}, {0}};
static const struct kind ragged[] = {
    {"small integers", "small integers", .scale = 1},
    {"one segment", "one segment", .scale = 1},
    {"short segments", "lengths 0 to 8", .scale = 1},
    {"huge values", "lengths 0 to 1000", .scale = 1e9, .is_hard = true},
    {"segments of many lengths", "power law", .scale = 1}, {0}};
static const struct kind extremes[] = {
    {"negative values, the greatest last", "negative floats, the greatest last", .scale = 1},
    {"negative values, the greatest near the end", "negative floats, the greatest near the end", .scale = 1},
    {"positive values, the greatest first", "positive floats, the greatest first", .scale = 1},
    {"huge values", "floats near -FLT_MAX", .scale = 1, .is_hard = true},
    {"signed values", "signed floats", .scale = 1}, {0}};
static const struct kind ranks[] = {
    {"ascending values", "ascending", .scale = 1},
    {"descending values", "descending", .scale = 1},
    {"negative values", "ascending", .scale = 1, .shift = -2, .is_shuffled = true},
    {"ties", "ties", .scale = 1, .is_hard = true},
    {"huge values", "ascending", .scale = 1e38, .shift = -2e38, .is_hard = true, .is_shuffled = true},
    {"signed values", "ascending", .scale = 1, .is_shuffled = true}, {0}};
static const struct kind logits[] = {
    {"a few large logits", "masked logits", .scale = 1}, // -30 in place of the mask
    {"close logits", "close logits", .scale = 1},
    {"masked logits", "masked logits", .scale = 1, .is_hard = true, .is_shuffled = true},
    {"very negative logits", "logits", .scale = 1, .shift = -1000, .is_hard = true},
    {"very negative logits", "logits", .scale = 1e36, .shift = -2e38, .is_hard = true},
    {"huge values", "logits", .scale = 100, .shift = 1000, .is_hard = true},
    {"ties", "logits", .scale = 0, .shift = 1, .is_hard = true},
    {"logits from -8 to 8", "logits", .scale = 1}, {0}};
static const struct kind scores[] = {
    {"ascending logits", "ascending", .scale = 8},
    {"ties", "ties", .scale = 1, .is_hard = true},
    {"masked logits", "masked", .scale = 1, .is_hard = true},
    {"very negative logits", "peaked", .scale = 1, .shift = -1000, .is_hard = true},
    {"huge values", "peaked", .scale = 1, .shift = 1000, .is_hard = true},
    {"peaked logits", "peaked", .scale = 1}, {0}};
static const struct kind queries[] = {
    {"close scores", .scale = 0.1},
    {"huge scores", .scale = 1, .shift = 30, .is_hard = true},
    {"very negative scores", .scale = 1, .shift = -30, .is_hard = true},
    {"signed values", .scale = 2}, {0}};
static const struct kind activations[] = {
    {"a few values among zeros", "a few values among zeros", .scale = 1},
    {"values so small that eps counts", "signed values", .scale = 1e-3},
    {"tiny values", "signed values", .scale = 1e-5, .is_hard = true},
    {"values from -1 to 3", "signed values", .scale = 1, .shift = 1},
    {"values far from zero", "values far from zero", .scale = 1, .is_hard = true},
    {"huge values", "signed values", .scale = 1e12, .is_hard = true},
    {"signed values", "signed values", .scale = 1}, {0}};
static const struct kind bins[] = { // as a share of the number of bins
    {"a few values", "positive floats", .scale = 0.02},
    {"one value", "positive floats", .scale = 0, .shift = 1},
    {"uniform values", "positive floats", .scale = 1}, {0}};
static const struct kind threes[] = {
    {"nothing but 3", "small integers", .scale = 0, .shift = 3},
    {"small integers", "small integers", .scale = 1}, {0}};
static const struct kind keeps[] = {
    {"positive values", "positive floats", .scale = 1},
    {"small integers and zeros", "small integers", .scale = 1, .shift = -1},
    {"negative values", "positive floats", .scale = -1},
    {"signed values", "signed floats", .scale = 1}, {0}};

const struct task tasks[] = {
    {"sum", "the sum of a vector, or along an axis", "in out rows? n",
     &sum_problem, NULL, terms, .axis = ANY_AXIS, .ours = "step15 step12", .library = "cub_one cublas"},
    {"dot", "the dot product of two vectors", "in b out n",
     &dot_problem, NULL, terms, .b = VECTOR, .ours = "step09 step18", .library = "cub cublas"},
    {"mse", "the mean of (in[i] - b[i])^2", "in b out n",
     &dot_problem, squared_error, terms, ONE, SCALES, VECTOR, .ours = "step09 step18", .library = "cub cublas"},
    {"max", "the largest element", "in out rows? n",
     &maximum_problem, NULL, extremes, ONE, SELECTS, .axis = ANY_AXIS, .ours = "step11", .library = "cub_one"},
    {"argmax", "the index of the first largest element", "in out value? rows? n",
     &top_k_problem, NULL, ranks, ONE, SELECTS, .axis = ANY_AXIS, .ours = "step11", .library = "cub"},
    {"count", "how many integers equal k", "in out n k",
     &sum_problem, count_equal, threes, ONE, COUNTS, .ks = {3, 3, 3, 7}, .ours = "step15", .library = "cub_one"},
    {"row-sums", "the sum of each row", "in out rows cols",
     &sum_problem, NULL, terms, .axis = LAST_AXIS, .ours = "step12", .library = "cublas"},
    {"columns", "the sum of each column", "in out rows cols",
     &sum_problem, NULL, terms, .axis = FIRST_AXIS, .ours = "step14", .library = "cublas"},
    {"softmax", "of a vector, of each row, or along an axis", "in out rows? n",
     &softmax_problem, NULL, logits, EACH, SCALES, .axis = ANY_AXIS, .ours = "step19 step21"},
    {"cross-entropy", "the loss of each row of logits, or their mean", "in labels out rows cols",
     &softmax_problem, cross_entropy, logits, ONE, SCALES, LABELS, .ours = "step19 step21"},
    {"rms-norm", "x / sqrt(the mean of x^2 + eps) * weight", "in weight? bias? gamma? beta? out rows? n eps?",
     &rms_norm_problem, NULL, activations, EACH, SCALES, WEIGHTS, .ours = "step20"},
    {"layer-norm", "(x - mean) / sqrt(variance + eps) * weight + bias", "in weight? bias? gamma? beta? out rows? n eps?",
     &layer_norm_problem, NULL, activations, EACH, SCALES, WEIGHTS, .ours = "step20-layer-norm"},
    {"scan", "out[i] = in[0] + ... + in[i]", "in out rows? n",
     &scan_problem, NULL, terms, EACH, .ours = "step22 step22-rows", .library = "cub_scan"},
    {"compaction", "the positive elements in order, and then zeros", "in out rows? n",
     &sum_problem, keep_positive, keeps, EACH, SELECTS, .ours = "step22 step22-rows", .library = "cub_scan"},
    {"histogram", "how often each integer from 0 to bins - 1 occurs", "in out n bins?",
     &sum_problem, histogram, bins, K_ANSWERS, COUNTS, .ks = {256, 10, 1024, 37}, .ours = "step24", .library = "cub_count"},
    {"top-k", "the k largest elements, largest first", "in out indices? rows? n k",
     &top_k_problem, NULL, ranks, K_ANSWERS, SELECTS, .ks = {50, 5, 1, 64}, .ours = "step25 step11", .library = "cub_count"},
    {"sampling", "a token for each row, from its k best or from all", "in uniform out rows? n k? temperature? top_p?",
     &sampling_problem, token, scores, ONE, SCALES, UNIFORM, .ks = {50, 5, 1, 64}, .ours = "step27"},
    {"segments", "out[s] = the sum from in[offsets[s]] up to in[offsets[s + 1] - 1]", "in offsets out n? segments",
     &segments_problem, NULL, ragged, EACH_SEGMENT, ADDS, OFFSETS, .ours = "step23", .library = "cub_segments"},
    {"attention", "softmax(queries . keys / sqrt(dimension)) . values", "queries keys values out rows? n dimension?",
     &attention_problem, NULL, queries, K_ANSWERS, SCALES, KEYS, .ks = {64, 128, 64, 128}, .ours = "step28"},
    {0},
};

const char *const spellings[ROLES] = {
    "in a queries", "b keys weight uniform labels offsets", "bias values", "shape", "out", "value indices", "scratch",
    "rows", "cols", "n", "k bins dimension", "segments", "dim", "ndim", "gamma", "beta", "eps",
    "temperature", "top_p", "stream"};
// clang-format on
