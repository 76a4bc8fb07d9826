// The calls that decide the verdict, within a budget of time.
#include "checker.h"
#include "harness/plan.h"

#include <sys/param.h> // for MIN

struct limits limits;
struct findings found;

// In seconds: for the small sizes, for all sizes, for one call, and to start CUDA after a failure.
static const double SMALL_BUDGET = 3.5, BUDGET = 7, ONE_CALL = 2.8, RESTART = 0.5;

// For a call that there is no time for, and for one that may never end.
static const double GLANCE = 0.02, PATIENT = 12;

// Only a grid that the GPU holds at once runs backwards. Like CUB, a kernel may wait for earlier
// blocks.
enum { MOST_REVERSED = 4096 };

static double spent;

static size_t elements_in(const struct attempt *a)
{
    return a->rows * a->cols;
}

// The nearest shape within the limits.
static struct attempt within_limits(size_t rows, size_t cols)
{
    const size_t m = limits.multiple, most_cols = MIN(limits.cols, limits.n);
    cols = MIN((cols + m - 1) / m, most_cols / m) * m;
    const size_t most_rows = MIN(limits.rows, limits.n / (cols > 0 ? cols : 1));
    rows = posed_problem.matrix ? MIN(rows, most_rows) : 1;
    return (struct attempt){rows, cols, .most_seconds = ONE_CALL};
}

static struct attempt fitted(size_t rows, size_t cols)
{
    const struct attempt named = {limits.one_rows, limits.one_cols, .most_seconds = PATIENT};
    return limits.has_one_shape ? named : within_limits(rows, cols);
}

static void note_hard(const char *name, struct attempt a, struct result result)
{
    for (size_t i = 0; i < found.hard_count; i++)
        if (same(found.hard[i].hard_case, name))
            return;
    a.hard_case = name, a.result = result;
    found.hard[found.hard_count++] = a;
}

// A failure counts only if it also comes in a process that has made no earlier call.
static struct result try(struct attempt a)
{
    const bool is_later = worker != 0;
    const struct result first = in_worker(make_attempt, a);
    const bool repeats =
        first.outcome == FAILED && is_later && !(first.made_no_progress && first.seconds > 0.5);
    const struct result result = repeats ? in_worker(make_attempt, a) : first;
    spent += first.seconds + (first.outcome != PASSED && !device.simulated ? RESTART : 0);
    spent += repeats ? result.seconds : 0;
    if (result.outcome == PASSED && repeats)
        note_hard("a second call", a, first);
    if (result.outcome == PASSED && result.overwrites_input)
        note_hard("a second call", a, (struct result){.why = "it overwrites its input"});
    return result;
}

// Whether the reading is right on a small input, in a process of its own.
static bool passes(const struct reading *reading, const char *kind)
{
    pose(reading);
    struct attempt probe = within_limits(4, reading->takes[ROWS] ? 256 : 512);
    probe.data = data_of(&posed_problem, &(struct trial){.data = kind});
    const struct result result = in_worker(make_attempt, probe);
    end_worker();
    spent += result.seconds;
    return result.outcome == PASSED;
}

// A norm's own eps is the first that is right on tiny values, or else the first that is close.
void choose_reading(size_t count)
{
    static const double usual_eps[] = {1e-5,        1e-6, 1e-8,  1e-12, 1e-7,
                                       FLT_EPSILON, 1e-9, 1e-10, 1e-4,  1e-3};
    for (size_t i = 0; i < count && spent < 2 && !found.has_reading; i++)
        found.has_reading = passes(&readings[i], NULL);
    struct reading best = found.has_reading ? posed : readings[0], r = best;
    bool is_close = false, is_known = r.task->b != WEIGHTS || r.takes[EPS] || setting("EPS");
    for (size_t i = 0; i < COUNT(usual_eps) && !is_known; i++) {
        r.eps = usual_eps[i];
        if (passes(&r, "values so small that eps counts")) {
            is_known = passes(&r, "tiny values");
            best = is_known || !is_close ? r : best;
            is_close = true;
        }
    }
    pose(&best);
    spent = 0;
}

// The time that a call should take if that grows as this power of its size, by the nearest call.
static double predicted(const struct attempt *a, double power)
{
    double nearest = INFINITY, fixed = INFINITY, seconds = 0, growth = 1;
    FOR_EACH_CALL (f) {
        const double rows = (double)a->rows / (double)f->rows;
        const double size = (double)elements_in(a) / (double)elements_in(f);
        const double distance = fabs(log(rows)) + fabs(log(size));
        if (f->result.outcome == FAILED)
            continue;
        fixed = fmin(fixed, f->result.seconds);
        if (distance < nearest)
            nearest = distance, seconds = f->result.seconds, growth = fmax(rows, size);
    }
    fixed = power > 1 || isinf(fixed) ? 0 : fixed;
    return fixed + (seconds - fixed) * pow(growth, power);
}

// A call for which there is no time gets only a glance: enough for a launch that must fail. A call
// is taken for endless only if it has gone on far longer than the square of its size explains.
static struct result try_ordinary(struct attempt a, double allowance)
{
    FOR_EACH_CALL (f)
        if (f->rows == a.rows && f->cols == a.cols &&
            ((f->data == a.data && f->reverse == a.reverse) || f->result.outcome != PASSED))
            return f->result;
    const bool has_time = predicted(&a, 1) <= fmin(allowance, ONE_CALL) || limits.has_one_shape;
    const bool should_be_quick = has_time && 8 * predicted(&a, 2) < ONE_CALL;
    if (found.count == COUNT(found.ordinary) || (!has_time && !device.simulated))
        return (struct result){STOPPED, .seconds = 0};
    a.most_seconds = has_time ? a.most_seconds : GLANCE;
    a.result = try(a);
    if (a.result.outcome == STOPPED && should_be_quick && a.most_seconds < PATIENT) {
        a.most_seconds = PATIENT;
        a.result = try(a);
    }
    if (a.result.outcome == HUNG && should_be_quick && elements_in(&a) <= 1 << 20)
        a.result = (struct result){FAILED, .seconds = PATIENT, .why = "it does not end"};
    if (a.result.made_no_progress && a.result.seconds > 0.5 && !should_be_quick)
        a.result.outcome = STOPPED;
    if (a.result.outcome == STOPPED && !has_time)
        return a.result;
    struct attempt *const kept = &found.ordinary[found.count++];
    *kept = a;
    if (a.result.outcome == FAILED &&
        (!found.failure || elements_in(&a) < elements_in(found.failure)))
        found.failure = kept;
    if (a.result.outcome == PASSED && (!found.pass || elements_in(&a) > elements_in(found.pass)))
        found.pass = kept;
    return a.result;
}

// It may take eight times as long as the ordinary call `usual` should.
static void try_hard(const char *name, struct attempt a, const struct attempt *usual)
{
    a.most_seconds = fmin(1 + 8 * predicted(usual, 1), PATIENT);
    struct result result = try(a);
    if (result.outcome == STOPPED || result.outcome == HUNG)
        result = (struct result){FAILED, .why = "it does not end in good time"};
    if (result.outcome == FAILED)
        note_hard(name, a, result);
}

// Every kind of data and every hard case, at one shape.
static void try_everything(struct attempt a)
{
    const unsigned last = data_count(&posed_problem) - 1;
    for (a.data = 0; a.data <= last; a.data++)
        if (!posed.task->kinds[a.data].is_hard && try_ordinary(a, ONE_CALL).outcome != PASSED)
            return;
    for (a.data = 0; a.data <= last; a.data++)
        if (posed.task->kinds[a.data].is_hard)
            try_hard(posed_problem.data[a.data], a, &a);
    try_hard("misaligned pointers", (struct attempt){a.rows, a.cols, last, .misaligned = true}, &a);
    try_hard("an output that starts as garbage",
             (struct attempt){a.rows, a.cols, last, .garbage = true}, &a);
}

// Makes one side of `a` the smallest multiple of `step` that fails, given one that is good, or 0.
static void narrow(struct attempt *a, size_t *side, size_t step, size_t good)
{
    size_t bad = *side / step;
    for (size_t next = good + 1; bad - good > 1 && spent < BUDGET + 3; next = (good + bad) / 2) {
        *side = next * step;
        *(try_ordinary(*a, ONE_CALL).outcome != FAILED ? &good : &bad) = next;
    }
    *side = bad * step;
}

// Finds the smallest size that fails. Then tries the next odd multiple of each power of two, so
// that no MULTIPLE_OF is suggested only for want of a call.
static void close_in(struct attempt a)
{
    size_t good = 0;
    narrow(&a, &a.rows, 1, 0);
    FOR_EACH_CALL (f)
        if (f->result.outcome == PASSED && f->data == a.data && f->cols < a.cols && f->cols > good)
            good = f->cols;
    narrow(&a, &a.cols, limits.multiple, good / limits.multiple);
    for (size_t m = 2 * limits.multiple; m <= 1024 && spent < BUDGET; m *= 2) {
        struct attempt next = fitted(a.rows, ((a.cols / m + 1) | 1) * m);
        next.data = a.data;
        try_ordinary(next, 0.3);
    }
}

// How far the planner has got with the small calls. It goes through them once to count them.
static size_t calls_done, calls_planned;

// The hard cases come apart from the plan. Small calls are left out evenly if time is short.
static struct effort make_planned(const struct planned *call)
{
    struct attempt a = fitted(call->trial.rows, call->trial.cols);
    a.data = data_of(&posed_problem, &call->trial);
    a.reverse = call->reverse && elements_in(&a) <= MOST_REVERSED;
    const bool is_ordinary =
        elements_in(&a) > 0 && !posed.task->kinds[a.data].is_hard && !call->again;
    calls_done += is_ordinary;
    const bool is_due =
        calls_planned > 0 && spent * (double)calls_planned <= SMALL_BUDGET * (double)calls_done;
    if (!is_ordinary || !(call->large || is_due) || (found.is_slow && elements_in(&a) > 1 << 16))
        return (struct effort){.is_last = false};
    const struct result r = try_ordinary(a, call->large ? BUDGET - spent : 1);
    found.is_slow |= r.blocks == 1 && a.data == 0 && posed.task->axis != FIRST_AXIS &&
                     (posed_problem.matrix ? a.rows > 1024 : a.cols > 1 << 17);
    return (struct effort){call->large && (r.outcome == FAILED || spent > BUDGET + 1),
                           r.outcome == PASSED ? r.blocks : 0, r.block_size,
                           (uint64_t)(r.seconds * WORK_PER_SECOND)};
}

// The step that the planner sees. An exercise is given its block size, but a user's function is
// not, so these lengths lie around those that people choose.
static struct step planned_step(void)
{
    static const size_t lengths[] = {2,    3,    4,    8,    16,   31,   32,   64,
                                     65,   128,  129,  255,  256,  513,  768,  1003,
                                     1024, 1028, 2048, 2049, 4096, 4099, 8193, 13001};
    static struct trial more[COUNT(lengths)];
    for (size_t i = 0; i < COUNT(more); i++)
        more[i] = posed.task->axis == FIRST_AXIS && i % 2 == 1 && lengths[i] < 2000
                      ? (struct trial){lengths[i], lengths[i] < 200 ? 132 : 12, .block = 0}
                      : (struct trial){posed_problem.matrix ? 2 : 1, lengths[i], .block = 0};
    posed_problem.checked = (struct trials)TRIALS(more);
    return (struct step){.problem = &posed_problem, .block = 256, .accepts = FIXED_BLOCK};
}

// A shape is measured only once it has been right, and in good time.
static void choose_shown(void)
{
    static const size_t timed[2][3][2] = {{{1, 1 << 14}, {1, 1 << 20}, {1, 1 << 24}},
                                          {{16, 4096}, {8192, 1024}, {4096, 4096}}};
    const bool matrix = posed_problem.matrix;
    struct trial *shown = found.shown;
    for (size_t i = 0; i < (device.simulated ? 1 : 3) && found.failure == NULL; i++) {
        const struct attempt a =
            !device.simulated                ? fitted(timed[matrix][i][0], timed[matrix][i][1])
            : posed.task->axis == FIRST_AXIS ? fitted(256, 256)
                                             : fitted(8, matrix ? 4096 : 1 << 16);
        const struct result r = try_ordinary(a, 1.5);
        if (r.outcome != PASSED || (!device.simulated && r.seconds > 0.2))
            found.is_slow = true;
        else if (shown == found.shown || elements_in(&a) != elements(shown[-1]))
            *shown++ = (struct trial){a.rows, a.cols, .block = 0};
    }
}

void search(void)
{
    const struct step step = planned_step();
    for (int pass = 0; pass < 2 && !limits.has_one_shape; pass++) {
        calls_planned = calls_done, calls_done = 0;
        make_small_calls(&step, &(struct options){.program = ""}, make_planned);
    }
    const bool can_be_empty = posed.task->b != LABELS && posed.task->b != KEYS &&
                              !(posed.task->base == &top_k_problem && posed.takes[K]);
    struct attempt usual = fitted(5, posed_problem.matrix ? 320 : 2504);
    usual.reverse = elements_in(&usual) <= MOST_REVERSED;
    if (found.failure == NULL && usual.cols > 0)
        try_everything(usual);
    if (found.failure == NULL && usual.cols > 0 && spent < SMALL_BUDGET)
        try_everything(fitted(3, 33));
    if (found.failure == NULL && can_be_empty && fitted(3, 0).cols == 0)
        try_hard("n = 0", fitted(3, 0), &usual);
    if (found.pass != NULL) // unless choose_shown has better
        *found.shown = (struct trial){found.pass->rows, found.pass->cols, .block = 0};
    if (limits.has_one_shape)
        return;

    const struct result last = found.ordinary[found.count - 1].result;
    const size_t threads = last.blocks * last.block_size;
    if (found.failure == NULL && !posed_problem.matrix && threads > 1 << 15) // a fixed grid
        try_ordinary(fitted(1, threads + threads / 8 + 1), ONE_CALL);
    choose_shown();
    if (found.failure == NULL)
        make_large_calls(&step, make_planned, (uint64_t)(ONE_CALL * WORK_PER_SECOND));
    if (found.failure == NULL && !device.simulated) // the planner sees no grid there to go by
        try_ordinary(fitted(1025, posed_problem.matrix ? 1027 : 5000011), ONE_CALL);
    if (found.failure != NULL && found.failure->result.seconds < 2)
        close_in(*found.failure);
}

bool call_for_profiler(void)
{
    struct attempt a = fitted(4096, posed_problem.matrix ? 4096 : 1 << 24);
    a.profiled = true;
    a.most_seconds = 600; // the profiler runs each kernel many times
    const bool is_right = try_ordinary(a, INFINITY).outcome == PASSED;
    if (is_right)
        printf("One call at %s.\n", attempt_text(&a).s);
    return is_right;
}
