// The functions of steps/shared/reductions.h, as steps. Only those of one task are linked in.
#include "ours.h"

#include "../../steps/shared/reductions.h"
#include "exercise/problems.h"
#include "posed.h"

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

static const struct problem *problem;

static void run_ours(const struct job *job)
{
    const void *const a = job->a, *const b = posed.takes[B] ? job->b : NULL;
    void *const out = job->out;
    const size_t n = job->n, rows = job->rows, cols = job->cols;
    if (problem == &sum_problem)
        reduce_channel_sums(a, n, 1, out, workspace(reduce_channel_sums_bytes(n, 1)), 0);
    else if (problem == &dot_problem)
        reduce_dot(a, job->b, n, out, workspace(reduce_dot_bytes(n)), 0);
    else if (problem == &half_dot_fp16_problem)
        reduce_dot_f16(a, job->b, n, out, workspace(reduce_dot_16_bytes(n)), 0);
    else if (problem == &half_dot_problem)
        reduce_dot_bf16(a, job->b, n, out, workspace(reduce_dot_16_bytes(n)), 0);
    else if (problem == &argmax_problem)
        reduce_argmax(a, n, out, NULL, workspace(reduce_argmax_bytes(n)), 0);
    else if (problem == &maximum_problem)
        reduce_argmax(a, n, job->scratch, out, workspace(reduce_argmax_bytes(n)), 0);
    else if (problem == &row_dots_problem)
        reduce_row_dots_f32(a, job->b, rows, cols, out,
                            workspace(reduce_row_dots_bytes(rows, cols)), 0);
    else if (problem == &columns_problem)
        reduce_column_sums(a, 1, rows, cols, out,
                           workspace(reduce_column_sums_bytes(1, rows, cols)), 0);
    else if (problem == &scan_problem)
        reduce_scan(a, n, out, workspace(reduce_scan_bytes(n)), 0);
    else if (problem == &row_scan_problem)
        reduce_scan_rows(a, rows, cols, out, workspace(reduce_scan_rows_bytes(rows, cols)), 0);
    else if (problem == &segments_problem)
        reduce_segment_sums(a, n, job->b, job->segments, out,
                            workspace(reduce_segment_sums_bytes(n, job->segments)), 0);
    else if (problem == &histogram_problem)
        reduce_histogram(a, n, out, workspace(reduce_histogram_bytes(n)), 0);
    else if (problem == &top_k_problem)
        reduce_top_k(a, n, job->k, out, (float *)((size_t *)out + job->k),
                     workspace(reduce_top_k_bytes(n)), 0);
    else if (posed.task->base == &softmax_problem)
        BY_TYPE(reduce_softmax, a, cols, out, cols, rows, cols, 0);
    else if (posed.task->base == &rms_norm_problem)
        BY_TYPE(reduce_rms_norm, a, cols, out, cols, rows, cols, b, (float)posed.eps, NULL, NULL,
                0);
    else
        BY_TYPE(reduce_layer_norm, a, cols, out, cols, rows, cols, b,
                posed.takes[BIAS] ? (const void *)((const char *)b + bias_start(cols)) : NULL,
                (float)posed.eps, 0);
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
    const struct task *const task = posed.task;
    const bool matrix = posed_problem.matrix;
    struct ours ours = {
        {.run = run_ours, .block = 256, .accepts = FIXED_BLOCK, .scratch_bytes = room_for_index},
        {shape->rows, shape->cols, .block = 0}};
#define USE(which, title_) (problem = &(which), ours.step.title = (title_))
    if (task->b == VECTOR && posed.type[IN] == CHECK_HALF)
        USE(half_dot_fp16_problem, "reduce_dot_f16 (step 18)");
    else if (task->b == VECTOR && posed.type[IN] == CHECK_BF16)
        USE(half_dot_problem, "reduce_dot_bf16 (step 18)");
    else if (task->b == VECTOR)
        USE(dot_problem, "reduce_dot (step 09), of floats");
    else if (task->base == &softmax_problem)
        USE(posed_problem, "reduce_softmax (steps 19 and 21)"), pose_for_rows();
    else if (task->b == WEIGHTS)
        USE(posed_problem, task->base == &rms_norm_problem ? "reduce_rms_norm (step 20)"
                                                           : "reduce_layer_norm (step 20)"),
            pose_for_rows();
    else if (task->b == OFFSETS)
        USE(segments_problem, "reduce_segment_sums (step 23), of floats");
    else if (task->answers == EACH)
        matrix ? USE(row_scan_problem, "reduce_scan_rows (step 22), of floats")
               : USE(scan_problem, "reduce_scan (step 22), of floats");
    else if (task->answers == K_ANSWERS)
        task->arithmetic == COUNTS
            ? USE(histogram_problem, "reduce_histogram (step 24), of bytes into 256 bins")
            : USE(top_k_problem, "reduce_top_k (step 25), of one vector of floats");
    else if (task->arithmetic == SELECTS)
        USE(*(task->base == &maximum_problem ? &maximum_problem : &argmax_problem),
            "reduce_argmax (step 11), of one vector of floats");
    else if (task->axis == FIRST_AXIS)
        USE(columns_problem, "reduce_column_sums (step 14), of floats");
    else
        matrix ? USE(row_dots_problem,
                     "reduce_row_dots (step 12), which also multiplies by a vector of floats")
               : USE(sum_problem, "reduce_channel_sums (step 15), of one channel of floats");
    ours.step.problem = problem;
    if (!problem->matrix)
        ours.trial = (struct trial){
            1, shape->rows * shape->cols,
            .k = problem->max_k != 0 ? k_of(&(struct shape){1, shape->cols, .k = 0}) : 0};
    if (getenv("CHECK_HAS_OURS") == NULL) // a handout may lack the step
        ours.step.run = NULL;
    return ours;
}
