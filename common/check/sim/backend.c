// `make check` in the simulator: counts beside ours, and the lines that cost most.
#include "check/backend.h"

#include "check/ours.h"
#include "check/posed.h"
#include "harness/sim/settings.h"
#include "sim/sim.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

const bool is_simulated = true;

// A shuffle from an absent lane gives NaN or 3e38 by turns, because a maximum ignores NaN.
void before_call(const struct attempt *attempt)
{
    forgive_warnings();
    reverse_warps_too();
    mark_with(attempt->reverse ? 0x7F : NAN_POISON);
    // An endless loop on the host does no work that is counted.
    const double seconds = 3 * attempt->most_seconds + (attempt->explains ? 20 : 2);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)seconds}, NULL);
}

void after_call(struct result *result)
{
    const struct sim_counts counts = sim_counts();
    result->seconds = (double)(counts.work + 1) / WORK_PER_SECOND;
    result->blocks = counts.most_blocks;
    result->block_size = counts.block_size;
    result->made_no_progress = counts.errors == 1 && cudaGetLastError() == cudaErrorLaunchTimeout;
    if (counts.stopped && counts.errors == 0)
        result->outcome = STOPPED;
    if (counts.absent_shuffles > 0 && counts.errors == 0 &&
        (strstr(result->why, "nan") || strstr(result->why, "e+38") || strstr(result->why, "inf")))
        strcpy(result->cause, "a shuffle reads from a lane that has left or does not exist, which "
                              "gives an undefined value");
}

void copy_on_device(void *to, const void *from, size_t bytes)
{
    void *const host = fetch(from, bytes);
    device_write(to, host, bytes);
    free(host);
}

void *memory_for_both(void)
{
    static void *shape;
    if (shape == NULL && cudaMallocManaged(&shape, 32, cudaMemAttachGlobal) == cudaSuccess)
        memset(shape, 0, 32);
    return shape;
}

static struct sim_counts count(const struct step *step, const struct trial *trial, bool quiet)
{
    const struct input input =
        input_make(step->problem, trial, data_of(step->problem, trial), DEFAULT_SEED);
    const struct outcome outcome = call_once(step, &input, (struct conditions){.quiet = quiet});
    outcome_free(&outcome);
    input_free(&input);
    return sim_counts();
}

struct waste {
    const char *file;
    unsigned number;
    double cost; // roughly in warp requests
    char text[160];
};

static void consider(struct waste *worst, double cost, const char *format, uint64_t count,
                     const char *step)
{
    if (cost <= worst->cost)
        return;
    worst->cost = cost;
    const int used = snprintf(worst->text, sizeof worst->text, format, grouped(count).s);
    snprintf(worst->text + used, sizeof worst->text - (size_t)used, ": see step %s", step);
}

// What a line spends beyond the least that it could, and the step that saves it.
static struct waste waste_of(const struct sim_line *line, const struct sim_counts *all)
{
    const struct sim_counts *const c = &line->counts;
    const bool by_columns = posed.task->axis == FIRST_AXIS, by_bins = has_bins(posed.task);
    const double used = (double)c->used_bytes, requests = (double)c->global_requests;
    struct waste w = {line->file, line->number, 0, ""};
    consider(&w, (double)c->atomics, "%s atomics on global memory wait in line", c->atomics,
             by_bins      ? "24"
             : by_columns ? "14"
                          : "07");
    consider(&w, (double)c->serialised, "%s atomics wait for another lane", c->serialised,
             by_bins ? "24" : "06");
    consider(&w, (double)c->bank_conflicts * 2, "%s bank conflicts", c->bank_conflicts, "03");
    consider(&w, (double)(c->barriers * all->block_size) / 32,
             "%s barriers, where shuffles need none", c->barriers, "06");
    consider(&w, (double)c->shared_requests / 2, "%s requests to shared memory", c->shared_requests,
             by_bins ? "24" : "06");
    consider(&w, (double)c->shuffles / 2, "%s shuffles, which more elements per thread would save",
             c->shuffles, "05");
    if (c->atomics == 0 && c->sectors > 0) {
        consider(&w, (double)c->sectors - used / 32,
                 "it uses only %s%% of the bytes that it fetches, so it is not coalesced",
                 c->used_bytes * 100 / 32 / c->sectors,
                 by_columns             ? "14"
                 : posed_problem.matrix ? "12"
                                        : "05");
        consider(&w, (requests - used / 512) / 2, "%s requests of less than 16 bytes per lane",
                 c->global_requests, posed_problem.element == 2 ? "18" : "08");
    }
    return w;
}

static int by_cost(const void *x, const void *y)
{
    const struct waste *const v = x, *const w = y;
    return (v->cost < w->cost) - (v->cost > w->cost);
}

static void print_row(const char *label, uint64_t yours, uint64_t ours, bool has_ours)
{
    fprintf(report, "%-26s %11s", label, grouped(yours).s);
    fprintf(report, has_ours ? " %11s\n" : "\n", grouped(ours).s);
}

static double share_used(const struct sim_counts *c)
{
    return c->sectors > 0 ? (double)c->used_bytes / 32 / (double)c->sectors : 0;
}

void measure_function(void)
{
    const struct attempt *const shape = &exchange->shown[0];
    const struct trial trial = {shape->rows, shape->cols, .block = 0};
    before_call(&(struct attempt){.most_seconds = 60});
    const struct sim_counts c = count(&users_step, &trial, false);
    size_t length;
    struct sim_line *const lines = sim_lines(&length);
    struct waste *const wastes = host_alloc(length * sizeof *wastes);
    for (size_t i = 0; i < length; i++)
        wastes[i] = waste_of(&lines[i], &c);
    qsort(wastes, length, sizeof *wastes, by_cost);

    fprintf(report, "\nCounts at %s%s (a request is one memory instruction of one warp):\n",
            posed_problem.matrix ? "" : "n = ", shape_text(&posed_problem, &trial).s);
    const struct ours ours = ours_at(shape);
    const bool has = ours.step.run != NULL;
    const struct sim_counts o = has ? count(&ours.step, &ours.trial, true) : c;
    fprintf(report, "%38s%s\n", "yours", has ? "        ours" : "");
    print_row("global requests", c.global_requests, o.global_requests, has);
    print_row("bytes fetched", 32 * c.sectors, 32 * o.sectors, has);
    fprintf(report, "%-26s %11.2f", "bytes used / bytes fetched", share_used(&c));
    fprintf(report, has ? " %11.2f\n" : "\n", share_used(&o));
    print_row("shared requests", c.shared_requests, o.shared_requests, has);
    print_row("bank conflicts", c.bank_conflicts, o.bank_conflicts, has);
    print_row("barriers", c.barriers, o.barriers, has);
    print_row("shuffles", c.shuffles, o.shuffles, has);
    print_row("atomics", c.atomics + c.shared_atomics, o.atomics + o.shared_atomics, has);
    print_row("launches", c.launches, o.launches, has);
    if (has)
        fprintf(report, "Ours is %s.\n", ours.step.title);
    for (size_t i = 0; i < 2 && i < length && wastes[i].cost > 0; i++)
        fprintf(report, "%s%s:%u: %s.\n", i == 0 ? "\nThe lines that cost most:\n" : "",
                wastes[i].file, wastes[i].number, wastes[i].text);
    if (c.most_blocks == 1 && trial.rows * trial.cols >= 1 << 14)
        fprintf(report, "One block does all the work, so most of a GPU is idle: see step %s.\n",
                posed.task->base == &softmax_problem ? "21" : "05");
    const char *const csv = getenv("CHECK_CSV");
    if (csv != NULL && *csv != '\0')
        fprintf(report, "No CSV is written: it holds times, which take a GPU.\n");
    free(wastes), free(lines);
}
