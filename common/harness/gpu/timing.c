// Several contenders, checked and then timed in turns on the same input.
#include "timing.h"

#include "peers/peer.h"

// Rounds continue until the average contender has run for long enough, within these limits.
enum { WARM_UPS = 2, MIN_ROUNDS = 11, MAX_ROUNDS = 201 };
static const double TIME_EACH_US = 40000;

// Each timed call writes to its own output, until the outputs fill this many bytes.
static const size_t OUTPUT_BYTES = 1 << 20;

// One entry while it is being timed.
struct timing {
    struct entry *entry;
    struct job job;
    struct buffer outputs, scratch, state;
    size_t output_stride, output_count;
    double times[MAX_ROUNDS];
};

static size_t unread_bytes(const struct problem *problem, const struct trial *trial)
{
    const struct sample shape = shape_of(problem, trial);
    return problem->unread ? problem->unread(&shape) * problem->element : 0;
}

size_t bytes_moved(const struct problem *problem, const struct trial *trial)
{
    const bool counts_output = problem->large_output || problem->segments != NULL;
    return input_bytes(problem, trial) - unread_bytes(problem, trial) +
           (counts_output ? layout_of(problem, trial).out_bytes : 0);
}

// The input, as this entry is launched on it.
static struct input input_for(const struct entry *entry, const struct input *input)
{
    struct input own = *input;
    own.trial = launched_as(input->trial, &entry->launch);
    return own;
}

static void check_entries(struct entry *entries, size_t count, const struct input *input)
{
    for (struct entry *entry = entries; entry < entries + count; entry++) {
        const struct input own = input_for(entry, input);
        if (entry->verdict.right && entry->contender.step != NULL)
            entry->verdict = check_input(entry->contender.step, &own, true);
        if (entry->verdict.faulted)
            errx(FOUND_WRONG, "%s failed at %s: %s", entry->contender.name,
                 shape_text(input->problem, &input->trial).s, entry->verdict.why);
    }
}

static bool has_stages(const struct contender *contender)
{
    return contender->peer != NULL && contender->peer->call != NULL;
}

static void start_timing(struct timing *timing, struct entry *entry, const struct input *input)
{
    timing->entry = entry;
    const struct step *const step = entry->contender.step;
    const struct trial trial = input_for(entry, input).trial;
    if (step != NULL)
        timing->job = job_for(step, &trial);
    timing->output_stride = (input->layout.out_bytes / 256 + 1) * 256;
    const size_t fit = OUTPUT_BYTES / timing->output_stride;
    timing->output_count = fit < 1 ? 1 : fit > MAX_ROUNDS ? MAX_ROUNDS : fit;
    timing->outputs = buffer_alloc(timing->output_count * timing->output_stride, 0, 1, "out");
    timing->scratch = buffer_alloc(step ? scratch_bytes(step, &timing->job) : 0, 0, 1, "scratch");
    timing->state = buffer_alloc(step ? state_bytes(step, &timing->job) : 0, 0, 1, "state");
    poison_whole(&timing->outputs, NAN_POISON);
    poison_whole(&timing->scratch, NAN_POISON);
    device_fill(timing->state.data, 0, timing->state.bytes);
    timing->job.scratch = timing->scratch.data;
    timing->job.state = timing->state.data;
    timing->job.a = input->a.data;
    timing->job.b = input->b.data;
    if (has_stages(&entry->contender))
        entry->contender.peer->prepare(&timing->job);
}

static double time_call(struct timing *timing, struct pool *pool, size_t round)
{
    const struct contender *const contender = &timing->entry->contender;
    const struct input *const input = pool->input;
    struct job *const job = &timing->job;
    pool_next(pool, job);
    job->out = timing->outputs.data + round % timing->output_count * timing->output_stride;

    if (!pool->warm)
        unpin_cache();
    stopwatch_start();
    if (has_stages(contender))
        contender->peer->call(job);
    else if (contender->step != NULL)
        contender->step->run(job);
    else if (input->problem->large_output)
        device_copy(job->out, job->a, input->a.bytes);
    else if (input->problem->segments != NULL)
        move_bytes(job->a, input->a.bytes, job->b, input->b.bytes, job->out,
                   input->layout.out_bytes);
    else
        read_bytes(job->a, input->a.bytes - unread_bytes(input->problem, &input->trial), job->b,
                   input->b.bytes);
    const double time = stopwatch_stop();
    if (has_stages(contender))
        contender->peer->unpack(job);
    return time;
}

// A call must first push out of the cache what the one before it wrote, and a slow one leaves less
// of that. So where the output is large, every call follows the floor's copy.
static void level_cache(struct timing *timings, size_t count, struct pool *pool)
{
    for (size_t i = 0; i < count && pool->input->problem->large_output; i++)
        if (timings[i].entry->contender.step == NULL)
            time_call(&timings[i], pool, 0);
}

// Returns the number of rounds. Each starts one entry later, so that none always goes first.
static size_t run_rounds(struct timing *timings, size_t count, struct pool *pool)
{
    for (size_t i = 0; i < WARM_UPS * count; i++)
        if (timings[i % count].entry->verdict.right)
            time_call(&timings[i % count], pool, 0);

    size_t round = 0;
    for (double spent = 0;
         round < MIN_ROUNDS || (round < MAX_ROUNDS && spent < TIME_EACH_US * (double)count);
         round++)
        for (size_t turn = 0; turn < count; turn++) {
            struct timing *const timing = &timings[(round + turn) % count];
            if (!timing->entry->verdict.right)
                continue;
            level_cache(timings, count, pool);
            spent += timing->times[round] = time_call(timing, pool, round);
        }
    return round;
}

static struct verdict judge_outputs(const struct step *step, const struct timing *timing,
                                    const struct input *input, size_t rounds)
{
    char *const outputs = fetch(timing->outputs.data, timing->outputs.bytes);
    struct verdict verdict = judge(step, input, outputs);
    for (size_t i = 1; i < timing->output_count && i < rounds && verdict.right; i++) {
        const char *const out = outputs + i * timing->output_stride;
        if (same_output(step, input, out, outputs))
            continue;
        verdict = judge(step, input, out);
        if (verdict.right && !step->bits_may_vary)
            verdict = (struct verdict){.why = "the answer's last bits changed between timed runs"};
    }
    free(outputs);
    return verdict;
}

static int by_value(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

static void finish_timing(struct timing *timing, const struct input *input, size_t rounds)
{
    struct entry *const entry = timing->entry;
    const struct input own = input_for(entry, input);
    if (entry->verdict.right && entry->contender.step != NULL)
        entry->verdict = judge_outputs(entry->contender.step, timing, &own, rounds);

    qsort(timing->times, rounds, sizeof timing->times[0], by_value);
    entry->lower_us = timing->times[rounds / 4];
    entry->median_us = timing->times[rounds / 2];
    entry->upper_us = timing->times[rounds * 3 / 4];
    entry->samples = rounds;
    entry->block = timing->job.block;
    entry->blocks_per_sm = timing->job.blocks_per_sm;
    buffer_free(&timing->outputs);
    buffer_free(&timing->scratch);
    buffer_free(&timing->state);
}

void check_and_time(struct entry *entries, size_t count, const struct problem *problem,
                    const struct trial *trial, const struct options *options)
{
    for (size_t i = 0; i < count; i++)
        entries[i].verdict = (struct verdict){.right = true};
    const struct input exact = input_make(problem, trial, 0, options->seed);
    check_entries(entries, count, &exact);
    input_free(&exact);
    const struct input input = input_make(problem, trial, data_of(problem, trial), options->seed);
    check_entries(entries, count, &input);

    struct timing *const timings = host_alloc(count * sizeof *timings);
    for (size_t i = 0; i < count; i++)
        start_timing(&timings[i], &entries[i], &input);
    struct pool pool = pool_make(&input, options->warm);
    const size_t rounds = run_rounds(timings, count, &pool);
    for (size_t i = 0; i < count; i++)
        finish_timing(&timings[i], &input, rounds);
    if (pool.memory != NULL)
        device_free(pool.memory);
    free(timings);
    input_free(&input);
}
