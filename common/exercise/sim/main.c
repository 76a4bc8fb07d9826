// The checker of an exercise in the simulator. The diagnosis is the first thing that it prints.
#include "budgets.h"
#include "exercise/stage.h"
#include "harness/check.h"
#include "harness/lesson.h"
#include "harness/sim/settings.h"
#include "trials.h"

static enum stage worse(enum stage x, enum stage y)
{
    return x < y ? x : y;
}

// Whether some word is as the simulator leaves unwritten memory.
static bool holds_garbage(const uint32_t *out, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof *out; i++)
        if (out[i] == UINT32_MAX)
            return true;
    return false;
}

static void report_fault(const struct lesson *lesson, const struct trial *trial)
{
    print_place(lesson->to, "FAULT", lesson->self.step, trial);
    fprintf(lesson->to, " see above. The answer is right only by luck.\n");
    print_repeat(lesson->to, lesson->self.step, trial, &lesson->options);
}

// One call. Once a fault has been reported, only a worse finding is.
static enum stage check_call(const struct lesson *lesson, const struct input *input, bool reverse,
                             enum stage so_far)
{
    const struct step *const step = lesson->self.step;
    const struct conditions how = {NAN_POISON, reverse, .quiet = so_far == FAULTY};
    const struct outcome outcome = call_once(step, input, how);
    const bool faulted = outcome.verdict.faulted;
    const struct verdict answer = faulted ? judge(step, input, outcome.out) : outcome.verdict;
    const bool garbage = holds_garbage(outcome.out, input->layout.out_bytes);
    outcome_free(&outcome);

    if (sim_counts().host_transfers > 0) {
        fprintf(lesson->to,
                "VOID: `run` brings data to the host, by a copy or through managed or "
                "pinned memory.\nLeave the work to kernels, and the answer in job->out.\n");
        return VOID;
    }
    if (!answer.right) {
        report_failure(lesson->to, step, &input->trial, &answer, &lesson->options);
        if (garbage && !faulted)
            fprintf(lesson->to,
                    "Unwritten memory reads as nan or -1 here. Is all of `out` written?\n");
        return WRONG;
    }
    if (sim_counts().crashes > 0) {
        const struct verdict crashed = {.why = "a kernel crashed, or never ended"};
        report_failure(lesson->to, step, &input->trial, &crashed, &lesson->options);
        return WRONG;
    }
    if (faulted && so_far != FAULTY)
        report_fault(lesson, &input->trial);
    return faulted ? FAULTY : so_far;
}

// Each kind of data, and at least two calls. The order of the blocks changes from call to call.
// A fault does not end the checks, because a rubric asks whether the answers are right too.
static enum stage check_answers(const struct lesson *lesson, const struct plan *plan)
{
    const struct problem *const problem = lesson->self.step->problem;
    const unsigned kinds = data_count(problem), calls = kinds > 1 ? kinds : 2;
    enum stage stage = PASS;
    for (size_t i = 0; i < plan->count; i++)
        for (unsigned call = 0; call < calls && stage >= FAULTY; call++) {
            const struct input input =
                input_make(problem, &plan->list[i], call % kinds, lesson->options.seed);
            stage = check_call(lesson, &input, call % 2 == 1, stage);
            input_free(&input);
        }
    return stage;
}

static enum stage check_counts(const struct lesson *lesson, enum stage so_far)
{
    const struct problem *const problem = lesson->self.step->problem;
    const struct input input =
        input_make(problem, &exercise.counted, data_count(problem) - 1, lesson->options.seed);
    const enum stage answered = check_call(lesson, &input, false, so_far);
    const struct sim_counts counts = sim_counts();
    input_free(&input);
    if (answered < FAULTY)
        return answered;

    const enum stage counted = !shares_the_work(lesson->to, &counts)                     ? VOID
                               : answered == PASS && !keeps_budgets(lesson->to, &counts) ? SLOW
                                                                                         : PASS;
    if (counted != PASS)
        fprintf(lesson->to, "To repeat it, with the counts of each line: %s --lines\n",
                lesson->options.program);
    return worse(answered, counted);
}

static void print_success(const struct lesson *lesson, size_t trials)
{
    const struct sim_counts counts = sim_counts();
    fprintf(lesson->to, "%s in the simulator: %s.\nRight in all %zu trials, with no fault.\n",
            exercise.floor_share > 0 ? "RIGHT" : "PASSED", lesson->self.step->title, trials);
    print_budgets(lesson->to, &counts);
    if (exercise.floor_share > 0)
        fprintf(lesson->to, "The simulator cannot judge its speed: that takes a GPU.\n");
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
    struct lesson lesson = {.self = {"yours", step}, .options = parse_options(argc, argv, step)};
    const struct options *const options = &lesson.options;
    lesson.to = options->csv ? stderr : stdout;
    setvbuf(stdout, NULL, _IOLBF, 0);
    device_open(options);
    count_limits_as_faults();
    forbid_early_exit();

    const struct plan plan = plan_exercise(step, options);
    enum stage stage = check_answers(&lesson, &plan);
    if (stage >= FAULTY && !is_partial(options))
        stage = check_counts(&lesson, stage);

    if (stage == PASS && is_partial(options))
        fprintf(lesson.to, "Right with these options. For the verdict, run %s without them.\n",
                argv[0]);
    else if (stage == PASS)
        print_success(&lesson, plan.count + 1);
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
