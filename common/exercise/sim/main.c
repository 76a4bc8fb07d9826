// The checker of an exercise in the simulator. The diagnosis is the first thing that it prints.
#include "exercise/checker.h"
#include "harness/plan.h"
#include "harness/sim/settings.h"

#include <fcntl.h>
#include <unistd.h>

// Finding the element behind a wrong answer takes many calls, so it is left out past this size.
enum { MOST_SEARCHED = 10000 };

// The limit on all the calls that an answer must finish, and the allowance for each of the others.
// They are in the simulator's units of work, so a learner and a grader get the same verdict.
static const uint64_t MOST_WORK = 4000000000, ALLOWANCE = 1200000000;

static const struct step *step;
static FILE *report, *to; // the program's standard output, and where everything but CSV goes
static struct options asked, now; // those of the command line, and those that repeat the last call

// How far the answer has got, and its last call.
static enum stage stage = PASS;
static uint64_t work_left = UINT64_MAX - 1;
static size_t calls;
static struct input input;
static struct sim_counts counts;

// What the answer prints must not bury what the checker says. With no path, it joins the report.
static void send_output_to(const char *path)
{
    const int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0644) : dup(fileno(report));
    fflush(stdout);
    if (file < 0 || dup2(file, STDOUT_FILENO) < 0)
        err(CANNOT_RUN, "cannot write to %s", path ? path : "standard output");
    close(file);
}

// The first kind of data is made to show a lost element. On the others, advice replaces that
// search. A call with a note has passed on the same data before, so the advice would mislead.
static void report_wrong(const struct planned *planned, bool clean, struct verdict answer)
{
    // A part of `out` that holds no answer may stay unwritten, so an answer must look so too.
    bool has_nan = false, looks_unwritten = false, is_unwritten = false;
    for (size_t i = 0; i < input.layout.answers; i++) {
        const double got = answer_of(&input, input.out, i);
        has_nan |= isnan(got) != 0;
        looks_unwritten |= isnan(got) || got == -1 || got == UINT32_MAX;
    }
    for (size_t i = 0; i < input.layout.out_bytes / sizeof(uint32_t); i++)
        is_unwritten |= ((const uint32_t *)input.out)[i] == UINT32_MAX;

    const bool on_nan = input.host.data == 0 && has_nan && exercise.advice_on_nan != NULL;
    const char *advice = on_nan ? exercise.advice_on_nan : exercise.advice[input.host.data];
    advice = clean && answer.mismatch && planned->note == NULL ? advice : NULL;
    answer.mismatch &=
        (advice == NULL || answer.data == 0) && !planned->again && input.layout.a <= MOST_SEARCHED;
    report_failure(to, step, &input.trial, &answer, &now);
    if (clean && is_unwritten && looks_unwritten)
        advice = "Unwritten memory reads as nan or -1 here. Is all of `out` written?";
    if (advice != NULL)
        fprintf(to, "%s\n", advice);
}

// Once a fault has been reported, only a worse finding is.
static enum stage judge_call(const struct planned *planned, struct verdict verdict)
{
    const struct verdict answer = verdict.faulted ? judge(step, &input, input.out) : verdict;
    if (counts.host_transfers > 0) {
        fprintf(to, "VOID: `run` brings data to the host, by a copy or through managed or "
                    "pinned memory.\nLeave the work to kernels, and the answer in job->out.\n");
        return VOID;
    }
    if (counts.stopped && planned->most_work == 0) {
        print_place(to, "STOPPED", step, &input.trial);
        fprintf(to,
                " the checks have taken the limit of %s units of simulated work.\n"
                "Does a loop never end, or does every thread go through a long array?\n",
                grouped(MOST_WORK).s);
        return WRONG;
    }
    if (!counts.stopped && (!answer.right || counts.crashes > 0)) {
        const struct verdict crashed = {.why = "a kernel crashed, or never ended"};
        report_wrong(planned, !verdict.faulted && !answer.right, answer.right ? crashed : answer);
        return WRONG;
    }
    if (!counts.stopped && verdict.faulted && stage != FAULTY) {
        print_place(to, "FAULT", step, &input.trial);
        fprintf(to, " see above. The answer is right only by luck.\n");
        print_repeat(to, step, &input.trial, &now);
    }
    return verdict.faulted ? FAULTY : stage;
}

// A fault does not end the checks, because a rubric asks whether the answers are right too.
static struct effort check_call(const struct planned *planned)
{
    if (stage < FAULTY)
        return (struct effort){.is_last = true};
    if (planned->again) {
        input_refill(&input, now.seed + 1);
    } else {
        if (calls > 0)
            input_free(&input);
        input = input_make(step->problem, &planned->trial, data_of(step->problem, &planned->trial),
                           now.seed);
    }

    // The command that repeats a large call must reverse its first kind of data.
    now.reverse = asked.reverse != (planned->large && planned->reverse);
    const bool is_optional = planned->most_work != 0;
    const struct conditions how = {NAN_POISON, planned->reverse, stage == FAULTY,
                                   .most_work = is_optional ? planned->most_work : work_left + 1};
    const enum stage reached = judge_call(planned, call_answer(step, &input, how, &counts));
    if (reached < stage && planned->note != NULL && !counts.stopped)
        fprintf(to, "%s\n", planned->note);

    stage = reached;
    calls += !counts.stopped;
    if (!is_optional)
        work_left = counts.work < work_left ? work_left - counts.work : 0;
    return (struct effort){stage < FAULTY, counts.most_blocks, counts.block_size, counts.work};
}

static void check_one(struct trial trial, unsigned data, uint64_t seed)
{
    trial.data = step->problem->data[data];
    now.seed = seed;
    check_call(&(struct planned){.trial = trial});
    now.seed = DEFAULT_SEED;
}

static enum stage fail_on_counts(enum stage reached)
{
    fprintf(to, "To repeat it, with the counts of each line: %s --lines\n", asked.program);
    return reached;
}

// The counted trial comes before the large ones, which a single thread would take long over.
static enum stage check_all(const char *output)
{
    now.seed = DEFAULT_SEED, work_left = MOST_WORK;
    make_small_calls(step, &asked, check_call);
    check_one(exercise.counted, data_count(step->problem) - 1, DEFAULT_SEED);
    const struct sim_counts counted = counts;
    if (stage >= FAULTY && !shares_the_work(to, &counted))
        return fail_on_counts(VOID);

    // The data of every other call are fixed, so that a mark does not depend on the seed. This one
    // is an easy case, which catches an answer that has learnt those data by heart.
    struct trial unseen = exercise.counted;
    unseen.cols -= unseen.cols > 1;
    send_output_to("/dev/null");
    check_one(unseen, 0, asked.seed);
    if (exercise.one_large.cols > 0)
        check_one(exercise.one_large, 0, DEFAULT_SEED);
    make_large_calls(step, check_call, ALLOWANCE);
    send_output_to(output);
    if (stage != PASS)
        return stage;
    if (!keeps_budgets(to, &counted))
        return fail_on_counts(SLOW);

    fprintf(to, "%s in the simulator: %s.\nRight in all %zu calls, with no fault.\n",
            exercise.floor_share > 0 ? "RIGHT" : "PASSED", step->title, calls);
    print_budgets(to, &counted);
    print_remarks(to);
    if (exercise.floor_share > 0)
        fprintf(to, "The simulator cannot judge its speed: that takes a GPU.\n");
    return PASS;
}

int main(int argc, char **argv)
{
    step = exercise_step();
    now = asked = parse_options(argc, argv, step);
    if ((report = fdopen(dup(STDOUT_FILENO), "w")) == NULL)
        err(CANNOT_RUN, "cannot write to standard output");
    setvbuf(stdout, NULL, _IOLBF, 0);
    setvbuf(report, NULL, _IOLBF, 0);
    const char *const output = getenv("GRADE_OUTPUT");
    send_output_to(output);
    to = asked.csv ? stderr : report;
    device_open(&asked);
    sim_settings.marking = true;
    sim_settings.stop_at_limit = false; // in trials so small, only a wrong answer reaches one
    sim_settings.reverse_warps = exercise.reverse_warps;
    forbid_early_exit(report);

    // Options that leave out some of the trials, or change them, give no verdict.
    const bool is_partial = asked.one_shape || settings_text(&asked.trial).s[0] != '\0';
    if (is_partial)
        make_small_calls(step, &asked, check_call);
    else
        stage = check_all(output);
    if (stage == PASS && is_partial)
        fprintf(to, "Right with these options. For the verdict, run %s without them.\n", argv[0]);
    const struct lesson lesson = {{"yours", step, NULL}, .options = asked, to};
    if ((asked.lines || asked.csv || asked.trace != NULL) && !measure(&lesson) && stage > FAULTY)
        stage = FAULTY;

    if (stage != PASS)
        conclude(stage, FOUND_WRONG);
    if (is_partial || exercise.floor_share > 0)
        conclude(SLOW, is_partial ? ALL_RIGHT : CANNOT_RUN);
    conclude(PASS, ALL_RIGHT);
}
