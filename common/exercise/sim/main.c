// The checker of an exercise in the simulator. The diagnosis is the first thing that it prints.
#include "budgets.h"
#include "call.h"
#include "exercise/stage.h"
#include "harness/check.h"
#include "harness/lesson.h"
#include "harness/sim/settings.h"
#include "output.h"
#include "trials.h"

#include <math.h>

// Finding the element behind a wrong answer takes many calls, so it is left out past this size.
enum { MOST_SEARCHED = 10000 };

static enum stage worse(enum stage x, enum stage y)
{
    return x < y ? x : y;
}

// Whether some word is as the simulator leaves unwritten memory, and some answer reads like that.
// A part of `out` that holds no answer may stay unwritten.
static bool holds_garbage(const struct input *input, const uint32_t *out)
{
    bool in_word = false, in_answer = false;
    for (size_t i = 0; i < input->layout.out_bytes / sizeof *out; i++)
        in_word |= out[i] == UINT32_MAX;
    for (size_t i = 0; i < input->layout.answers; i++) {
        const double got = input->problem->answer(out, i);
        in_answer |= isnan(got) || got == -1 || got == UINT32_MAX;
    }
    return in_word && in_answer;
}

// The first kind of data is made to show a lost element. On the others, advice replaces that
// search.
static void report_wrong(const struct lesson *lesson, const struct input *input,
                         const struct outcome *outcome, struct verdict answer)
{
    const bool clean = !outcome->verdict.faulted;
    const char *const advice = clean && answer.mismatch ? exercise.advice[answer.data] : NULL;
    answer.mismatch &= (advice == NULL || answer.data == 0) && input->layout.a <= MOST_SEARCHED;
    report_failure(lesson->to, lesson->self.step, &input->trial, &answer, &lesson->options);
    if (clean && holds_garbage(input, outcome->out))
        fprintf(lesson->to, "Unwritten memory reads as nan or -1 here. Is all of `out` written?\n");
    else if (advice != NULL)
        fprintf(lesson->to, "%s\n", advice);
}

static void report_fault(const struct lesson *lesson, const struct trial *trial)
{
    print_place(lesson->to, "FAULT", lesson->self.step, trial);
    fprintf(lesson->to, " see above. The answer is right only by luck.\n");
    print_repeat(lesson->to, lesson->self.step, trial, &lesson->options);
}

// Once a fault has been reported, only a worse finding is.
static enum stage judge_call(const struct lesson *lesson, const struct input *input,
                             const struct call *call, enum stage so_far)
{
    const struct step *const step = lesson->self.step;
    const bool faulted = call->outcome.verdict.faulted;
    const struct verdict answer =
        faulted ? judge(step, input, call->outcome.out) : call->outcome.verdict;

    if (call->counts.host_transfers > 0) {
        fprintf(lesson->to,
                "VOID: `run` brings data to the host, by a copy or through managed or "
                "pinned memory.\nLeave the work to kernels, and the answer in job->out.\n");
        return VOID;
    }
    if (!answer.right) {
        report_wrong(lesson, input, &call->outcome, answer);
        return WRONG;
    }
    if (call->counts.crashes > 0) {
        const struct verdict crashed = {.why = "a kernel crashed, or never ended"};
        report_failure(lesson->to, step, &input->trial, &crashed, &lesson->options);
        return WRONG;
    }
    if (faulted && so_far != FAULTY)
        report_fault(lesson, &input->trial);
    return faulted ? FAULTY : so_far;
}

// How far the answer has got, and the counts of its last call.
struct progress {
    enum stage stage;
    struct sim_counts counts;
    size_t trials;
};

// A fault does not end the checks, because a rubric asks whether the answers are right too.
static void check_call(const struct lesson *lesson, const struct trial *trial, unsigned data,
                       bool reverse, struct progress *progress)
{
    if (progress->stage < FAULTY)
        return;
    const struct step *const step = lesson->self.step;
    const struct input input = input_make(step->problem, trial, data, lesson->options.seed);
    const struct conditions how = {NAN_POISON, reverse, .quiet = progress->stage == FAULTY};
    const struct call call = call_answer(step, &input, how);
    progress->stage = judge_call(lesson, &input, &call, progress->stage);
    progress->counts = call.counts;
    outcome_free(&call.outcome);
    input_free(&input);
}

// Each kind of data, and at least two calls. The order of the blocks changes from call to call.
static void check_small(const struct lesson *lesson, struct progress *progress)
{
    const struct plan plan = plan_exercise(lesson->self.step, &lesson->options);
    const unsigned kinds = data_count(lesson->self.step->problem), calls = kinds > 1 ? kinds : 2;
    for (size_t i = 0; i < plan.count; i++)
        for (unsigned call = 0; call < calls; call++)
            check_call(lesson, &plan.list[i], call % kinds, call % 2 == 1, progress);
    progress->trials += plan.count;
}

// One call each, on the first kind of data, in which one lost element shows.
static void check_large(const struct lesson *lesson, struct progress *progress)
{
    struct plan plan = plan_large(lesson->self.step);
    if (exercise.one_large.cols > 0)
        plan.list[plan.count++] = exercise.one_large;
    hide_answer_output(true);
    for (size_t i = 0; i < plan.count; i++)
        check_call(lesson, &plan.list[i], 0, false, progress);
    hide_answer_output(false);
    progress->trials += plan.count;
}

static enum stage fail_on_counts(const struct lesson *lesson, enum stage stage)
{
    fprintf(lesson->to, "To repeat it, with the counts of each line: %s --lines\n",
            lesson->options.program);
    return stage;
}

static void print_success(const struct lesson *lesson, size_t trials,
                          const struct sim_counts *counts)
{
    fprintf(lesson->to, "%s in the simulator: %s.\nRight in all %zu trials, with no fault.\n",
            exercise.floor_share > 0 ? "RIGHT" : "PASSED", lesson->self.step->title, trials);
    print_budgets(lesson->to, counts);
    print_remarks(lesson->to);
    if (exercise.floor_share > 0)
        fprintf(lesson->to, "The simulator cannot judge its speed: that takes a GPU.\n");
}

// The counted trial comes before the large ones, which a single thread would take long over.
static enum stage check_the_rest(const struct lesson *lesson, struct progress progress)
{
    const unsigned last_kind = data_count(lesson->self.step->problem) - 1;
    check_call(lesson, &exercise.counted, last_kind, false, &progress);
    const struct sim_counts counts = progress.counts;
    if (progress.stage >= FAULTY && !shares_the_work(lesson->to, &counts))
        return fail_on_counts(lesson, VOID);

    check_large(lesson, &progress);
    if (progress.stage != PASS)
        return progress.stage;
    if (!keeps_budgets(lesson->to, &counts))
        return fail_on_counts(lesson, SLOW);
    print_success(lesson, progress.trials + 1, &counts);
    return PASS;
}

// Whether the options leave out some of the trials, or change them.
static bool is_partial(const struct options *options)
{
    const struct trial *const t = &options->trial;
    return options->one_shape || t->block || t->sms || t->blocks_per_sm || t->offset_a ||
           t->offset_b;
}

int main(int argc, char **argv)
{
    const struct step *const step = exercise_step();
    struct lesson lesson = {.self = {"yours", step, NULL},
                            .options = parse_options(argc, argv, step)};
    const struct options *const options = &lesson.options;
    setvbuf(stdout, NULL, _IOLBF, 0);
    FILE *const report = open_report();
    lesson.to = options->csv ? stderr : report;
    device_open(options);
    count_limits_as_faults();
    if (exercise.reverse_warps)
        reverse_warps_too();
    forbid_early_exit(report);

    struct progress progress = {.stage = PASS};
    check_small(&lesson, &progress);
    enum stage stage = is_partial(options) ? progress.stage : check_the_rest(&lesson, progress);
    if (stage == PASS && is_partial(options))
        fprintf(lesson.to, "Right with these options. For the verdict, run %s without them.\n",
                argv[0]);
    const bool wants_counts = options->lines || options->csv || options->trace != NULL;
    if (wants_counts && !measure(&lesson))
        stage = worse(stage, FAULTY);

    if (stage != PASS)
        conclude(stage, FOUND_WRONG);
    if (is_partial(options))
        conclude(SLOW, ALL_RIGHT);
    if (exercise.floor_share > 0)
        conclude(SLOW, CANNOT_RUN);
    conclude(PASS, ALL_RIGHT);
}
