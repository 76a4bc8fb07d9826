// Whether a step keeps the contract and gets the right answer.
#include "check.h"

#include "parallel.h"

#include <float.h>
#include <stdatomic.h>

// As floats these bytes are NaN, 3e38 and -2e38. NaN is not enough: a maximum ignores it.
static const int poisons[] = {NAN_POISON, 0x7F, 0xFE};

// A larger input is not copied back to see whether the step wrote to it: that is too slow.
static const size_t MAX_READ_BACK = 1 << 24;

const char TOO_MUCH_WORK[] = "it took too much work to simulate";

// The power of two is the value with its fraction cleared, which is far quicker than ilogb.
static double ulp(double value)
{
    double power = fabs(value) > FLT_MIN ? fabs(value) : FLT_MIN;
    uint64_t bits;
    memcpy(&bits, &power, sizeof bits);
    bits = bits >> (DBL_MANT_DIG - 1) << (DBL_MANT_DIG - 1);
    memcpy(&power, &bits, sizeof power);
    return power * FLT_EPSILON;
}

double ulps_off(const struct input *input, double got)
{
    return fabs(got - input->want[0].value) / ulp(input->want[0].value);
}

static struct verdict mismatch(const struct input *input, size_t i, double got, double bound)
{
    const int digits = bound > FLT_EPSILON * fabs(got) ? 9 : 17;
    struct verdict verdict = {.mismatch = true, .data = input->host.data};
    snprintf(verdict.why, sizeof verdict.why, "%.32sgot %.*g, want %.*g%.24s, on %s",
             input->layout.answers > 1 ? text_of("answer %zu: ", i).s : "", digits,
             isnan(got) ? NAN : got, digits, input->want[i].value,
             bound > 0 ? text_of(" within %.2g", bound).s : "",
             input->problem->data[input->host.data]);
    return verdict;
}

struct judgement {
    struct input input; // with the problem that says how to read the output
    const void *out;
    struct tolerance tolerance;
    atomic_size_t *first_wrong;
};

static double bound_for(struct expected want, struct tolerance tolerance)
{
    return tolerance.share * want.magnitude +
           (tolerance.ulps > 0 ? tolerance.ulps * ulp(want.value) : 0);
}

static bool is_right(double got, struct expected want, struct tolerance tolerance)
{
    if (!isfinite(want.value))
        return got == want.value || (isnan(want.value) && isnan(got));
    return got == want.value || fabs(got - want.value) <= bound_for(want, tolerance); // not if NaN
}

static void judge_part(size_t first, size_t end, const void *context)
{
    const struct judgement *const j = context;
    size_t i = first;
    while (i < end && is_right(answer_of(&j->input, j->out, i), j->input.want[i], j->tolerance))
        i++;
    size_t known = *j->first_wrong;
    while (i < end && i < known && !atomic_compare_exchange_weak(j->first_wrong, &known, i)) {
    }
}

struct verdict judge(const struct step *step, const struct input *input, const void *out)
{
    struct job job = job_for(step, &input->trial);
    if (step->adds_serially)
        job.block = job.sms = job.blocks_per_sm = 1;
    atomic_size_t first_wrong = SIZE_MAX;
    struct judgement j = {*input, out, {0, 0}, &first_wrong};
    j.input.problem = step->judged_as != NULL ? step->judged_as : step->problem;
    if (j.input.problem->tolerance != NULL)
        j.tolerance = j.input.problem->tolerance(&job, input->host.data);

    in_parallel(input->layout.answers, input->layout.answers, judge_part, &j);
    const size_t i = first_wrong;
    if (i == SIZE_MAX)
        return (struct verdict){.right = true};
    return mismatch(input, i, answer_of(&j.input, out, i), bound_for(input->want[i], j.tolerance));
}

struct comparison {
    const char *x, *y;
    atomic_bool *differ;
};

static void compare_part(size_t first, size_t end, const void *context)
{
    const struct comparison *const c = context;
    if (memcmp(c->x + first, c->y + first, end - first) != 0)
        *c->differ = true;
}

bool same_output(const struct step *step, const struct input *input, const void *x, const void *y)
{
    const struct layout layout =
        step->judged_as != NULL ? layout_of(step->judged_as, &input->trial) : input->layout;
    atomic_bool differ = false;
    in_parallel(layout.out_bytes, layout.answers, compare_part,
                &(struct comparison){x, y, &differ});
    return !differ;
}

static bool is_intact(const struct buffer *input, const void *host, int poison)
{
    const size_t bytes = input->bytes <= MAX_READ_BACK ? input->bytes : 0;
    void *const now = fetch(input->data, bytes);
    const bool same = memcmp(now, host, bytes) == 0;
    free(now);
    return same && guards_hold(input, poison);
}

struct workspace {
    struct buffer out, scratch, state;
};

static const char *broken_rule(const struct input *input, const struct workspace *w, int poison)
{
    if (!guards_hold(&w->out, poison))
        return "it wrote outside the output";
    if (!guards_hold(&w->scratch, poison))
        return "it wrote outside its scratch memory";
    if (!guards_hold(&w->state, poison))
        return "it wrote outside its state";
    if (!is_full_of(w->state.data, 0, w->state.bytes))
        return "it did not leave its state zero for the next call";
    if (!is_intact(&input->a, input->host.a, poison) ||
        !is_intact(&input->b, input->host.b, poison))
        return "it wrote to its input";
    return NULL;
}

// Makes one call, and checks everything except the answer.
static struct verdict call(const struct step *step, const struct input *input,
                           struct conditions how)
{
    struct job job = job_for(step, &input->trial);
    const size_t element = input->problem->element;
    const struct workspace w = {
        buffer_alloc(input->layout.out_bytes, 0, element, "out"),
        buffer_alloc(scratch_bytes(step, &job), 0, element, "scratch"),
        buffer_alloc(state_bytes(step, &job), 0, sizeof(unsigned), "state"),
    };
    poison_guards(&input->a, how.poison);
    poison_guards(&input->b, how.poison);
    poison_whole(&w.out, how.poison);
    poison_whole(&w.scratch, how.poison);
    poison_guards(&w.state, how.poison);
    device_fill(w.state.data, 0, w.state.bytes);

    job.a = input->a.data;
    job.b = input->b.data;
    job.out = w.out.data;
    job.scratch = w.scratch.data;
    job.state = w.state.data;
    const char *const fault = device_run(step, &job, how);

    const char *const why = fault != NULL ? fault : broken_rule(input, &w, how.poison);
    struct verdict verdict = {why == NULL, .faulted = fault != NULL && fault != TOO_MUCH_WORK};
    snprintf(verdict.why, sizeof verdict.why, "%s", why != NULL ? why : "");
    device_read(input->out, w.out.data, w.out.bytes);
    if (how.scratch != NULL)
        *how.scratch = fetch(w.scratch.data, w.scratch.bytes);
    buffer_free(&w.out);
    buffer_free(&w.scratch);
    buffer_free(&w.state);
    return verdict;
}

struct verdict call_once(const struct step *step, const struct input *input, struct conditions how)
{
    const struct verdict verdict = call(step, input, how);
    return verdict.right ? judge(step, input, input->out) : verdict;
}

static struct verdict call_again(const struct step *step, const struct input *input,
                                 struct conditions how)
{
    const struct input again = with_own_output(input);
    struct verdict verdict = call(step, &again, how);
    if (verdict.right && !same_output(step, input, again.out, input->out)) {
        verdict = judge(step, input, again.out);
        if (verdict.right && !step->bits_may_vary)
            verdict = (struct verdict){.why = "the answer's last bits changed"};
    }
    free(again.out);
    struct verdict later = {.right = false};
    snprintf(later.why, sizeof later.why, "right at first, but when called again, %.256s",
             verdict.why);
    return verdict.right || verdict.faulted ? verdict : later;
}

struct verdict check_input(const struct step *step, const struct input *input, bool quiet)
{
    struct verdict verdict =
        call_once(step, input, (struct conditions){poisons[0], .quiet = quiet});
    for (size_t i = 1; i < (device.watches_memory ? 2 : COUNT(poisons)) && verdict.right; i++)
        verdict = call_again(step, input, (struct conditions){poisons[i], true, .quiet = quiet});
    return verdict;
}

void print_place(FILE *to, const char *lead, const struct step *step, const struct trial *trial)
{
    fprintf(to, "%s at %s with %u threads per block:", lead, size_text(step->problem, trial).s,
            job_for(step, trial).block);
}

void print_repeat(FILE *to, const struct step *step, const struct trial *trial,
                  const struct options *options)
{
    fprintf(to, "To repeat it: %s%s%s\n", options->program, trial_arguments(step, trial, options).s,
            options->reverse ? " --reverse" : "");
}

void report_failure(FILE *to, const struct step *step, const struct trial *trial,
                    const struct verdict *verdict, const struct options *options)
{
    print_place(to, "WRONG", step, trial);
    fprintf(to, " %s.\n", verdict->why);
    // The search makes more calls, whose counts --lines would then show.
    if (verdict->mismatch && device.simulated && !options->lines) {
        const struct text culprit = find_culprit(step, trial, verdict->data, options->seed);
        if (culprit.s[0] != '\0')
            fprintf(to, "Cause: %s.\n", culprit.s);
    }
    print_repeat(to, step, trial, options);
}
