// From a trial to the job that a step gets: its launch, its memory, and how to name it.
#include "device.h"

#include <unistd.h>

// Far more than fits any GPU, and small enough that no count of bytes overflows.
static const size_t MAX_ELEMENTS = (size_t)1 << 48;

// Contenders whose outputs a GPU holds at once: a step, its rival, the floor and two library calls.
enum { TIMED_TOGETHER = 5 };

bool accepts_block(const struct step *step, unsigned block)
{
    const bool power_of_two = (block & (block - 1)) == 0;
    const bool by_rule[] = {[ANY_BLOCK] = true,
                            [POWER_OF_TWO] = power_of_two,
                            [POWER_OF_TWO_FROM_64] = power_of_two && block >= 64,
                            [WHOLE_WARPS] = block % WARP == 0,
                            [FIXED_BLOCK] = block == step->block};
    return by_rule[step->accepts];
}

struct text block_rule_text(const struct step *step)
{
    static const char *const rules[] = {
        [ANY_BLOCK] = "anything from 1 to 1024",
        [POWER_OF_TWO] = "a power of two from 1 to 1024",
        [POWER_OF_TWO_FROM_64] = "a power of two from 64 to 1024",
        [WHOLE_WARPS] = "a multiple of 32 up to 1024",
    };
    return step->accepts == FIXED_BLOCK ? text_of("only %u", step->block)
                                        : text_of("%s", rules[step->accepts]);
}

unsigned data_count(const struct problem *problem)
{
    unsigned count = 0;
    while (count < MAX_DATA && problem->data[count] != NULL)
        count++;
    return count;
}

unsigned data_of(const struct problem *problem, const struct trial *trial)
{
    const unsigned count = data_count(problem);
    if (trial->data == NULL)
        return count - 1;
    unsigned data = 0;
    while (data < count && strcmp(problem->data[data], trial->data) != 0)
        data++;
    return data;
}

struct sample shape_of(const struct problem *problem, const struct trial *trial)
{
    const struct trial usual = {.k = problem->usual_k, .heads = problem->usual_heads};
    const struct trial full = launched_as(*trial, &usual);
    struct sample shape = {full.rows, full.cols, data_of(problem, trial), .k = full.k,
                           .heads = full.heads};
    if (problem->segments != NULL)
        shape.segments = problem->segments(shape.cols, shape.data);
    return shape;
}

struct layout layout_of(const struct problem *problem, const struct trial *trial)
{
    const struct sample shape = shape_of(problem, trial);
    if (problem->layout_for != NULL)
        return problem->layout_for(&shape);
    if (problem->max_k != 0 || problem->segments != NULL)
        errx(CANNOT_RUN, "the problem '%s' has a k or segments, so it needs .layout_for",
             problem->name);
    return problem->layout(shape.rows, shape.cols);
}

size_t element_of_b(const struct problem *problem)
{
    return problem->element_b != 0 ? problem->element_b : problem->element;
}

size_t input_bytes(const struct problem *problem, const struct trial *trial)
{
    const struct layout layout = layout_of(problem, trial);
    return layout.a * problem->element + layout.b * element_of_b(problem);
}

struct job job_for(const struct step *step, const struct trial *trial)
{
    const bool usable = trial->block != 0 && accepts_block(step, trial->block);
    const unsigned block = usable ? trial->block : step->block;
    const unsigned fit = device.threads_per_sm / ((block + WARP - 1) / WARP * WARP);
    const unsigned resident = fit < device.blocks_per_sm ? fit : device.blocks_per_sm;
    const struct sample shape = shape_of(step->problem, trial);
    return (struct job){
        .rows = shape.rows,
        .cols = shape.cols,
        .n = shape.rows * shape.cols,
        .block = block,
        .sms = trial->sms != 0 ? trial->sms : device.sms,
        .blocks_per_sm = trial->blocks_per_sm != 0 ? trial->blocks_per_sm : resident,
        .forced_blocks_per_sm = trial->blocks_per_sm,
        .k = shape.k,
        .segments = shape.segments,
        .heads = shape.heads,
    };
}

size_t scratch_bytes(const struct step *step, const struct job *job)
{
    return step->scratch_bytes != NULL ? step->scratch_bytes(job) : 0;
}

size_t state_bytes(const struct step *step, const struct job *job)
{
    return step->state_bytes != NULL ? step->state_bytes(job) : 0;
}

static struct text too_large(size_t needed, size_t available, const char *where)
{
    return text_of("it needs %s MB and %s has %s MB; choose a smaller size",
                   grouped(needed / 1000000).s, where, grouped(available / 1000000).s);
}

static struct text memory_obstacle(const struct step *step, const struct trial *trial)
{
    const struct job job = job_for(step, trial);
    const struct layout layout = layout_of(step->problem, trial);
    const size_t inputs = input_bytes(step->problem, trial);
    const size_t own = layout.out_bytes + scratch_bytes(step, &job) + state_bytes(step, &job);
    const size_t on_device = inputs + own * (device.simulated ? 1 : TIMED_TOGETHER);
    const size_t device_has = device_free_bytes() / 16 * 15; // allocations are rounded up
    if (on_device > device_has)
        return too_large(on_device, device_has, device.simulated ? "the simulator" : "the GPU");

    const size_t on_host = inputs + 2 * layout.out_bytes + layout.answers * sizeof(struct expected);
    const size_t host_has = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 4 * 3;
    return on_host > host_has ? too_large(on_host, host_has, "the host") : (struct text){""};
}

bool lacks_clusters(const struct step *step)
{
    return step->needs_clusters && !device.clusters;
}

struct text obstacle(const struct step *step, const struct trial *trial)
{
    const struct problem *const problem = step->problem;
    if (lacks_clusters(step))
        return (struct text){"it " NEEDS_CLUSTERS};
    if (trial->cols > MAX_ELEMENTS || trial->rows > MAX_ELEMENTS / (trial->cols ? trial->cols : 1))
        return (struct text){"no memory holds that many elements; choose a smaller size"};
    if (problem->max_cols != 0 && trial->cols > problem->max_cols)
        return text_of("use at most %zu columns", problem->max_cols);
    if (step->max_rows != 0 && trial->rows > step->max_rows)
        return text_of("this step takes at most %zu rows", step->max_rows);
    const struct job job = job_for(step, trial);
    const struct text text = memory_obstacle(step, trial);
    if (text.s[0] == '\0' && job.n > (size_t)INT32_MAX * job.block)
        return (struct text){"a grid has at most 2^31 - 1 blocks; use a larger --block"};
    return text;
}

struct text shape_text(const struct problem *problem, const struct trial *trial)
{
    return problem->matrix ? text_of("%s x %s", grouped(trial->rows).s, grouped(trial->cols).s)
                           : grouped(trial->cols);
}

struct text size_text(const struct problem *problem, const struct trial *trial)
{
    return text_of("%s%s", problem->matrix ? "" : "n = ", shape_text(problem, trial).s);
}
