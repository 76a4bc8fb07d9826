// What a step shows in the simulator in place of times: what its kernels did, counted.
#include "harness/lesson.h"
#include "settings.h"

enum { METRICS = 16 };

struct metrics {
    struct metric {
        const char *label, *column; // in a table and in a CSV; NULL where it is left out
        int decimals;
        double value;
        enum { ALWAYS, UNLESS_ZERO, IN_DETAIL } shown;
    } list[METRICS];
};

static double ratio(uint64_t total, uint64_t count)
{
    return count > 0 ? (double)total / (double)count : 0;
}

// Users' scripts rely on the order of the columns.
static struct metrics metrics_of(struct sim_counts c)
{
    const uint64_t requests = c.shared_requests + c.global_requests;
    const double used = ratio(c.used_bytes, 32 * c.sectors);
    return (struct metrics){{
        {"warp requests", "requests", 0, (double)requests, ALWAYS},
        {"  to global memory", NULL, 0, (double)c.global_requests, IN_DETAIL},
        {"  to shared memory", NULL, 0, (double)c.shared_requests, IN_DETAIL},
        {"active lanes per request", "lanes_per_request", 1, ratio(c.lanes, requests), ALWAYS},
        {"bank conflicts", "bank_conflicts", 0, (double)c.bank_conflicts, ALWAYS},
        {NULL, "sectors_per_request", 1, ratio(c.sectors, c.global_requests), ALWAYS},
        {"bytes fetched", NULL, 0, 32 * (double)c.sectors, IN_DETAIL},
        {"bytes used / bytes fetched", NULL, 2, used, ALWAYS},
        {"barriers", "barriers", 0, (double)c.barriers, ALWAYS},
        {"shuffles", "shuffles", 0, (double)c.shuffles, ALWAYS},
        {"atomics", "atomics", 0, (double)c.atomics, ALWAYS},
        {"atomics on shared memory", NULL, 0, (double)c.shared_atomics, IN_DETAIL},
        {"launches", "launches", 0, (double)c.launches, ALWAYS},
        {NULL, "sectors", 0, (double)c.sectors, ALWAYS},
        {"serialised atomics", "serialised_atomics", 0, (double)c.serialised, UNLESS_ZERO},
        {NULL, "used_over_fetched", 2, used, ALWAYS},
    }};
}

static struct text cell(struct metric m)
{
    return m.decimals > 0 ? text_of("%.*f", m.decimals, m.value) : grouped((uint64_t)m.value);
}

static void print_line(FILE *to, const char *label, const char *rival, const char *self,
                       double change)
{
    fprintf(to, "%-26s%s %12s%s\n", label, rival != NULL ? text_of(" %12s", rival).s : "", self,
            fabs(change) > 0.005 ? text_of("   %+.0f%%", 100 * change).s : "");
}

void print_counts(FILE *to, struct text size, struct column rival, struct column self,
                  bool in_detail)
{
    fprintf(to, "\nCounts at %s (a request is one memory instruction of one warp):\n", size.s);
    print_line(to, "", rival.name, self.name, 0);
    for (size_t i = 0; i < METRICS; i++) {
        const struct metric x = metrics_of(rival.counts).list[i],
                            y = metrics_of(self.counts).list[i];
        if (y.label != NULL && (y.shown != UNLESS_ZERO || x.value + y.value > 0) &&
            (y.shown != IN_DETAIL || in_detail))
            print_line(to, y.label, rival.name != NULL ? cell(x).s : NULL, cell(y).s,
                       x.value > 0 ? y.value / x.value - 1 : 0);
    }
}

// With no trial, the heading.
static void print_csv_row(struct column column, const struct trial *trial)
{
    const struct metrics all = metrics_of(column.counts);
    printf("%s,%s", column.name,
           trial ? text_of("%zu,%zu", trial->rows, trial->cols).s : "rows,cols");
    for (const struct metric *m = all.list; m < all.list + METRICS; m++)
        if (m->column != NULL)
            printf(",%s", trial ? text_of("%.*f", m->decimals, m->value).s : m->column);
    printf("\n");
}

static struct verdict call_and_trace(const struct lesson *lesson, const struct input *input)
{
    const char *const path = lesson->options.trace;
    sim_settings.trace = path != NULL ? sim_open_trace(path) : NULL;
    sim_settings.trace_block = lesson->options.trace_block;
    const struct verdict verdict = call_once(lesson->self.step, input, (struct conditions){0});
    if (path != NULL && fclose(sim_settings.trace) != 0)
        err(CANNOT_RUN, "cannot write the trace to '%s'", path);
    sim_settings.trace = NULL;
    return verdict;
}

bool measure(const struct lesson *lesson)
{
    const struct options *const options = &lesson->options;
    const struct problem *const problem = lesson->self.step->problem;
    const struct trial trial =
        options->one_shape ? options->trial : launched_as(problem->simulated, &options->trial);
    const struct input input = input_make(problem, &trial, data_of(problem, &trial), options->seed);

    struct column rival = {.name = NULL};
    if (lesson->rival.step != NULL &&
        call_once(lesson->rival.step, &input, (struct conditions){.quiet = true}).right)
        rival = (struct column){lesson->rival.name, sim_counts()};
    const struct verdict verdict = call_and_trace(lesson, &input);
    const struct column self = {lesson->self.name, sim_counts()};

    if (!verdict.right) {
        report_failure(lesson->to, lesson->self.step, &trial, &verdict, options);
    } else if (options->csv) {
        print_csv_row((struct column){.name = "name"}, NULL);
        if (rival.name != NULL)
            print_csv_row(rival, &trial);
        print_csv_row(self, &trial);
    } else {
        print_counts(stdout, size_text(problem, &trial), rival, self, false);
        if (rival.name == NULL && lesson->rival.step != NULL)
            printf("%s is wrong at this size, so it is not counted.\n", lesson->rival.name);
    }
    if (options->lines) {
        fprintf(lesson->to, "\n");
        sim_print_lines(lesson->to);
    }
    input_free(&input);
    return verdict.right;
}
