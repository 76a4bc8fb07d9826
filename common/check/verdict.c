// What the search found, in words.
#include "verdict.h"

#include "backend.h"
#include "posed.h"
#include "search.h"

#include <string.h>

static struct text size_text(const struct attempt *a)
{
    const struct trial trial = {a->rows, a->cols, .block = 0};
    const unsigned k = k_of(&(struct shape){a->rows, a->cols, .k = 0});
    const struct view v = view_of(&(struct shape){a->rows, a->cols, .k = 0});
    struct text text;
    int used = snprintf(text.s, sizeof text.s, "%s%.60s",
                        posed_problem.matrix ? "" : "n = ", shape_text(&posed_problem, &trial).s);
    if (posed.takes[K])
        snprintf(text.s + used, sizeof text.s - (size_t)used, " with %s = %u",
                 posed.task->ks[0] == 256 ? "bins" : "k", k);
    else if (posed.takes[SHAPE] && v.inner > 1)
        snprintf(text.s + used, sizeof text.s - (size_t)used,
                 " (as %zu x %zu x %zu, along the %zu)", v.outer, v.length, v.inner, v.length);
    return text;
}

static void print_repeat_command(const char *command, const struct attempt *a)
{
    printf("To repeat it: %s ", command);
    if (posed_problem.matrix)
        printf("ROWS=%zu ", a->rows);
    printf("%s=%zu\n", posed_problem.matrix ? "COLS" : "N", a->cols);
}

// Makes the call again, so that the simulator prints its faults.
static struct result explained(const struct finding *f)
{
    struct attempt a = f->attempt;
    a.explains = true;
    end_worker();
    const bool repeats = f->result.seconds > 0 && f->result.seconds < a.most_seconds;
    const struct result result = repeats ? in_worker(make_attempt, a) : f->result;
    return result.outcome == FAILED ? result : f->result;
}

// Among the calls whose cols are a multiple of m: the smallest that failed along one side, and the
// largest that passed. A limit fits if no call passed beyond a failure.
static bool fits_limit(size_t m, bool by_rows, size_t *limit)
{
    size_t failed = SIZE_MAX, passed = 0, passes = 0;
    for (const struct finding *f = found.ordinary; f < found.ordinary + found.count; f++)
        if (f->attempt.cols % m == 0 && f->result.outcome == FAILED) {
            const size_t size = by_rows ? f->attempt.rows : f->attempt.cols;
            failed = size < failed ? size : failed;
        }
    for (const struct finding *f = found.ordinary; f < found.ordinary + found.count; f++) {
        bool whole = f->attempt.cols % m == 0 && f->result.outcome == PASSED;
        for (const struct finding *g = found.ordinary; g < found.ordinary + found.count; g++)
            whole &= g->result.outcome != FAILED || g->attempt.rows != f->attempt.rows ||
                     g->attempt.cols != f->attempt.cols;
        const size_t size = by_rows ? f->attempt.rows : f->attempt.cols;
        passed = whole && size > passed ? size : passed;
        passes += whole && f->attempt.data == 0;
    }
    *limit = failed == SIZE_MAX ? 0 : passed;
    return passes >= 2 && passed < failed && passed >= 32;
}

static void suggest_limit(void)
{
    for (size_t m = limits.multiple, limit; m <= 4096; m *= 2)
        for (int by_rows = 0; by_rows <= posed_problem.matrix; by_rows++) {
            if (!fits_limit(m, by_rows, &limit))
                continue;
            printf("All the failures fit a limit. If the kernel is meant to have it, add");
            if (m > limits.multiple)
                printf(" MULTIPLE_OF=%zu", m);
            if (limit > 0)
                printf(" %s=%zu",
                       by_rows                ? "MAX_ROWS"
                       : posed_problem.matrix ? "MAX_COLS"
                                              : "MAX_N",
                       limit);
            printf("\n");
            return;
        }
}

static enum status say_wrong(const char *command, const struct finding *f)
{
    const struct result result = explained(f);
    if (result.cause[0] != '\0')
        printf("Cause: %s.\n", result.cause);
    if (largest_pass() == NULL && !limits.has_one_shape)
        printf("No call was right. If the function should be called in another way, say so with "
               "CALL=.\n");
    suggest_limit();
    print_repeat_command(command, &f->attempt);
    printf("Wrong at %s: %s.\n", size_text(&f->attempt).s, result.why);
    return FOUND_WRONG;
}

enum status give_verdict(const char *command, int is_strict)
{
    if (smallest_failure() != NULL)
        return say_wrong(command, smallest_failure());
    if (largest_pass() == NULL && !(limits.has_one_shape && limits.one_cols == 0)) {
        fprintf(stderr,
                "No verdict: even one call takes too long here. Try a smaller size or grid.\n");
        return CANNOT_RUN;
    }

    bool is_stateful = false;
    for (const struct finding *f = found.hard; f < found.hard + found.hard_count; f++) {
        const bool is_second = strcmp(f->name, "a second call") == 0;
        printf("\nNot on %s:\n", f->name);
        const struct result result = is_second ? f->result : explained(f);
        printf("At %s%s: %s.\n", size_text(&f->attempt).s,
               is_second && f->result.seconds > 0 ? ", after other calls" : "",
               is_second && strstr(result.why, "above") != NULL ? "a fault" : result.why);
        is_stateful |= is_second;
        exchange->needs_zeros |= f->attempt.garbage;
    }
    if (found.hard_count > 0)
        print_repeat_command(command, &found.hard[0].attempt);

    end_worker();
    if (is_stateful && !is_simulated)
        printf("\nIt is not timed, because that takes many calls.\n");
    else if (exchange->shown[0].rows > 0 &&
             in_worker(measure_function, exchange->shown[0]).outcome == FAILED)
        return say_wrong(command, &(struct finding){NULL, exchange->attempt, exchange->result});

    printf("\n");
    if (found.is_slow)
        printf("This design is slow on large inputs, so it got smaller sizes than usual.\n");
    if (largest_pass() != NULL)
        printf("Checked in %zu calls on %s, up to %s.\n", found.count,
               is_simulated ? "the CPU simulator" : "the GPU",
               size_text(&largest_pass()->attempt).s);
    printf("Right on ordinary input%s",
           found.hard_count > 0 ? ", but not on: " : " and in the hard cases");
    for (size_t i = 0; i < found.hard_count; i++)
        printf("%s%s", i > 0 ? "; " : "", found.hard[i].name);
    printf(".\n");
    return is_strict && found.hard_count > 0 ? FOUND_WRONG : ALL_RIGHT;
}
