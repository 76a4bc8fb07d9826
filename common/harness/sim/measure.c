// What a step shows in the simulator in place of times: what its kernels did, counted.
#include "harness/check.h"
#include "harness/lesson.h"
#include "harness/trial.h"
#include "settings.h"
#include "sim/sim.h"

#include <err.h>
#include <math.h>

// In the order of the CSV's columns, which users' scripts rely on.
enum metric {
    REQUESTS,
    LANES,
    CONFLICTS,
    SECTORS_PER_REQUEST,
    BARRIERS,
    SHUFFLES,
    ATOMICS,
    LAUNCHES,
    SECTORS,
    SERIALISED,
    BYTES_USED,
    METRICS
};

static const enum metric in_table[] = {REQUESTS, LANES,   CONFLICTS, BYTES_USED, BARRIERS,
                                       SHUFFLES, ATOMICS, LAUNCHES,  SERIALISED};

static const struct {
    const char *label, *column;
    int decimals;
} metrics[METRICS] = {
    {"warp requests", "requests", 0},
    {"active lanes per request", "lanes_per_request", 1},
    {"bank conflicts", "bank_conflicts", 0},
    {NULL, "sectors_per_request", 1},
    {"barriers", "barriers", 0},
    {"shuffles", "shuffles", 0},
    {"atomics", "atomics", 0},
    {"launches", "launches", 0},
    {NULL, "sectors", 0},
    {"serialised atomics", "serialised_atomics", 0},
    {"bytes used / bytes fetched", "used_over_fetched", 2},
};

struct tally {
    struct verdict verdict;
    double value[METRICS];
};

static double ratio(uint64_t total, uint64_t count)
{
    return count > 0 ? (double)total / (double)count : 0;
}

static struct tally count(const struct step *step, const struct input *input, bool quiet)
{
    const struct outcome outcome = call_once(step, input, (struct conditions){.quiet = quiet});
    outcome_free(&outcome);
    const struct sim_counts c = sim_counts();
    const uint64_t requests = c.shared_requests + c.global_requests;
    return (struct tally){outcome.verdict,
                          {(double)requests, ratio(c.lanes, requests), (double)c.bank_conflicts,
                           ratio(c.sectors, c.global_requests), (double)c.barriers,
                           (double)c.shuffles, (double)c.atomics, (double)c.launches,
                           (double)c.sectors, (double)c.serialised,
                           ratio(c.used_bytes, 32 * c.sectors)}};
}

static struct tally count_and_trace(const struct lesson *lesson, const struct input *input)
{
    const char *const path = lesson->options.trace;
    FILE *const file = path != NULL ? sim_open_trace(path) : NULL;
    trace_to(file, lesson->options.trace_block);
    const struct tally tally = count(lesson->self.step, input, false);
    trace_to(NULL, 0);
    if (file != NULL && fclose(file) != 0)
        err(CANNOT_RUN, "cannot write the trace to '%s'", path);
    return tally;
}

static void print_cell(const struct tally *tally, size_t metric)
{
    if (metrics[metric].decimals > 0)
        printf(" %12.*f", metrics[metric].decimals, tally->value[metric]);
    else
        printf(" %12s", grouped((uint64_t)tally->value[metric]).s);
}

// `rival` is NULL if there is nothing right to compare with.
static void print_table(const struct lesson *lesson, const struct input *input,
                        const struct tally *rival, const struct tally *self)
{
    printf("\nCounts at %s%s (a request is one memory instruction of one warp):\n%26s",
           input->problem->matrix ? "" : "n = ", shape_text(input->problem, &input->trial).s, "");
    if (rival != NULL)
        printf(" %12s", lesson->rival.name);
    printf(" %12s\n", lesson->self.name);

    for (size_t row = 0; row < COUNT(in_table); row++) {
        const enum metric i = in_table[row];
        const bool none = self->value[i] == 0 && (rival == NULL || rival->value[i] == 0);
        if (i == SERIALISED && none)
            continue;
        printf("%-26s", metrics[i].label);
        if (rival != NULL)
            print_cell(rival, i);
        print_cell(self, i);
        const double before = rival != NULL ? rival->value[i] : 0;
        const double change = before > 0 ? self->value[i] / before - 1 : 0;
        if (fabs(change) > 0.005)
            printf("   %+.0f%%", 100 * change);
        printf("\n");
    }
    if (rival == NULL && lesson->rival.step != NULL)
        printf("%s is wrong at this size, so it is not counted.\n", lesson->rival.name);
}

static void print_csv_row(const char *name, const struct trial *trial, const struct tally *tally)
{
    printf("%s,%zu,%zu", name, trial->rows, trial->cols);
    for (size_t i = 0; i < METRICS; i++)
        printf(",%.*f", metrics[i].decimals, tally->value[i]);
    printf("\n");
}

static void print_csv(const struct lesson *lesson, const struct input *input,
                      const struct tally *rival, const struct tally *self)
{
    printf("name,rows,cols");
    for (size_t i = 0; i < METRICS; i++)
        printf(",%s", metrics[i].column);
    printf("\n");
    if (rival != NULL)
        print_csv_row(lesson->rival.name, &input->trial, rival);
    print_csv_row(lesson->self.name, &input->trial, self);
}

bool measure(const struct lesson *lesson)
{
    const struct options *const options = &lesson->options;
    const struct problem *const problem = lesson->self.step->problem;
    const struct trial trial =
        options->one_shape ? options->trial : launched_as(problem->simulated, &options->trial);
    const struct input input = input_make(problem, &trial, data_of(problem, &trial), options->seed);

    struct tally rival = {.verdict.right = false};
    if (lesson->rival.step != NULL)
        rival = count(lesson->rival.step, &input, true);
    const struct tally self = count_and_trace(lesson, &input);

    if (self.verdict.right)
        (options->csv ? print_csv : print_table)(lesson, &input,
                                                 rival.verdict.right ? &rival : NULL, &self);
    else
        report_failure(lesson->to, lesson->self.step, &trial, &self.verdict, options);
    if (options->lines) {
        fprintf(lesson->to, "\n");
        sim_print_lines(lesson->to);
    }
    input_free(&input);
    return self.verdict.right;
}
