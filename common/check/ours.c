// The functions of steps/shared/reductions.h, as steps. Only those of one task are linked in.
#include "ours.h"

#include "../../steps/shared/reductions.h"
#include "exercise/problems.h"
#include "harness/status.h"
#include "posed.h"

#include <err.h>
#include <stdlib.h>

static struct reduce_workspace workspace(size_t bytes)
{
    static struct reduce_workspace held;
    if (bytes > held.bytes) {
        held = (struct reduce_workspace){device_alloc(bytes, 0, 1, "workspace"), bytes};
        device_fill(held.memory, 0, REDUCE_STATE_BYTES);
    }
    return held;
}

#define BY_TYPE(function, ...)                                                                     \
    (posed.type[IN] == CHECK_HALF   ? function##_f16(__VA_ARGS__)                                  \
     : posed.type[IN] == CHECK_BF16 ? function##_bf16(__VA_ARGS__)                                 \
                                    : function##_f32(__VA_ARGS__))

enum function {
    SUM,
    DOT,
    DOT_F16,
    DOT_BF16,
    MAX,
    ARGMAX,
    ROW_DOTS,
    COLUMNS,
    SCAN,
    ROW_SCAN,
    SEGMENT_SUMS,
    HISTOGRAM,
    TOP_K,
    SOFTMAX,
    RMS_NORM,
    LAYER_NORM
};

static const struct {
    const struct problem *problem;
    const char *title;
} functions[] = {
    [SUM] = {&sum_problem, "reduce_channel_sums (step 15), on one channel of floats"},
    [DOT] = {&dot_problem, "reduce_dot (step 09), on floats"},
    [DOT_F16] = {&half_dot_fp16_problem, "reduce_dot_f16 (step 18)"},
    [DOT_BF16] = {&half_dot_problem, "reduce_dot_bf16 (step 18)"},
    [MAX] = {&maximum_problem, "reduce_argmax (step 11), on one vector of floats"},
    [ARGMAX] = {&argmax_problem, "reduce_argmax (step 11), on one vector of floats"},
    [ROW_DOTS] = {&row_dots_problem,
                  "reduce_row_dots (step 12), which also multiplies by a vector"},
    [COLUMNS] = {&columns_problem, "reduce_column_sums (step 14), on floats"},
    [SCAN] = {&scan_problem, "reduce_scan (step 22), on floats"},
    [ROW_SCAN] = {&row_scan_problem, "reduce_scan_rows (step 22), on floats"},
    [SEGMENT_SUMS] = {&segments_problem, "reduce_segment_sums (step 23), on floats"},
    [HISTOGRAM] = {&histogram_problem,
                   "reduce_histogram (step 24), which reads a byte per element"},
    [TOP_K] = {&top_k_problem, "reduce_top_k (step 25), on one vector of floats"},
    [SOFTMAX] = {&posed_problem, "reduce_softmax (steps 19 and 21)"},
    [RMS_NORM] = {&posed_problem, "reduce_rms_norm (step 20)"},
    [LAYER_NORM] = {&posed_problem, "reduce_layer_norm (step 20)"},
};

static enum function chosen;

static enum function nearest(const struct task *task)
{
    const bool matrix = posed_problem.matrix;
    if (task->b == VECTOR)
        return posed.type[IN] == CHECK_HALF   ? DOT_F16
               : posed.type[IN] == CHECK_BF16 ? DOT_BF16
                                              : DOT;
    if (task->arithmetic == SCALES)
        return task->b != WEIGHTS                ? SOFTMAX
               : task->base == &rms_norm_problem ? RMS_NORM
                                                 : LAYER_NORM;
    if (task->answers == EACH)
        return matrix ? ROW_SCAN : SCAN;
    if (task->answers != ONE)
        return task->b == OFFSETS ? SEGMENT_SUMS : has_bins(task) ? HISTOGRAM : TOP_K;
    if (task->arithmetic == SELECTS)
        return task->base == &maximum_problem ? MAX : ARGMAX;
    return task->axis == FIRST_AXIS ? COLUMNS : matrix ? ROW_DOTS : SUM;
}

static cudaError_t call_ours(const struct job *job)
{
    const void *const a = job->a, *const b = job->b, *const weights = posed.takes[B] ? b : NULL;
    const void *const biases = posed.takes[BIAS] ? (const char *)b + bias_start(job->cols) : NULL;
    void *const out = job->out;
    const size_t n = job->n, rows = job->rows, cols = job->cols, count = job->segments;
    const float eps = (float)posed.eps;
    switch (chosen) {
    case SUM:
        return reduce_channel_sums(a, n, 1, out, workspace(reduce_channel_sums_bytes(n, 1)), 0);
    case DOT:
        return reduce_dot(a, b, n, out, workspace(reduce_dot_bytes(n)), 0);
    case DOT_F16:
        return reduce_dot_f16(a, b, n, out, workspace(reduce_dot_16_bytes(n)), 0);
    case DOT_BF16:
        return reduce_dot_bf16(a, b, n, out, workspace(reduce_dot_16_bytes(n)), 0);
    case MAX:
        return reduce_argmax(a, n, job->scratch, out, workspace(reduce_argmax_bytes(n)), 0);
    case ARGMAX:
        return reduce_argmax(a, n, out, NULL, workspace(reduce_argmax_bytes(n)), 0);
    case ROW_DOTS:
        return reduce_row_dots_f32(a, b, rows, cols, out,
                                   workspace(reduce_row_dots_bytes(rows, cols)), 0);
    case COLUMNS:
        return reduce_column_sums(a, 1, rows, cols, out,
                                  workspace(reduce_column_sums_bytes(1, rows, cols)), 0);
    case SCAN:
        return reduce_scan(a, n, out, workspace(reduce_scan_bytes(n)), 0);
    case ROW_SCAN:
        return reduce_scan_rows(a, rows, cols, out, workspace(reduce_scan_rows_bytes(rows, cols)),
                                0);
    case SEGMENT_SUMS:
        return reduce_segment_sums(a, n, b, count, out,
                                   workspace(reduce_segment_sums_bytes(n, count)), 0);
    case HISTOGRAM:
        return reduce_histogram(a, n, out, workspace(reduce_histogram_bytes(n)), 0);
    case TOP_K:
        return reduce_top_k(a, n, job->k, out, (float *)((size_t *)out + job->k),
                            workspace(reduce_top_k_bytes(n)), 0);
    case SOFTMAX:
        return BY_TYPE(reduce_softmax, a, cols, out, cols, rows, cols, 0);
    case RMS_NORM:
        return BY_TYPE(reduce_rms_norm, a, cols, out, cols, rows, cols, weights, eps, NULL, NULL,
                       0);
    default:
        return BY_TYPE(reduce_layer_norm, a, cols, out, cols, rows, cols, weights, biases, eps, 0);
    }
}

static void run_ours(const struct job *job)
{
    if (call_ours(job) != cudaSuccess)
        errx(CANNOT_RUN, "%s failed", functions[chosen].title);
}

static size_t room_for_index(const struct job *job)
{
    return sizeof job->n;
}

// The softmax or norm with the same arrays, all in one type that we have.
static void pose_for_rows(void)
{
    struct reading r = {
        posed.task, .eps = posed.eps,
        .takes = {[ROWS] = true,
                  [B] = posed.takes[B] && posed.task->b == WEIGHTS,
                  [BIAS] = posed.takes[BIAS] && posed.task->base == &layer_norm_problem}};
    while (r.task->answers != EACH) // the softmax is listed before the cross-entropy
        r.task--;
    for (enum role role = IN; role <= OUT; role++)
        r.type[role] = posed.type[IN] == CHECK_DOUBLE ? CHECK_FLOAT : posed.type[IN];
    pose(&r);
}

struct ours ours_at(const struct attempt *shape)
{
    chosen = nearest(posed.task);
    const struct problem *const problem = functions[chosen].problem;
    const bool is_linked = getenv("CHECK_HAS_OURS") != NULL; // a handout may lack the step
    const unsigned k = chosen == TOP_K ? k_of(&(struct shape){1, shape->cols, .k = 0}) : 0;
    if (problem == &posed_problem)
        pose_for_rows();
    const size_t rows = problem->matrix ? shape->rows : 1;
    return (struct ours){{functions[chosen].title, problem, is_linked ? run_ours : NULL, 256,
                          FIXED_BLOCK, .scratch_bytes = room_for_index},
                         {rows, shape->rows / rows * shape->cols, .k = k}};
}
