// The trials that a step must pass.
#include "plan.h"

#include "device.h"

#include <assert.h>

// A device that watches every access is slow, so it leaves larger trials to an explicit size.
static const size_t MAX_SIMULATED = 1 << 16, MAX_SANITIZED = 1 << 20;

static const unsigned other_blocks[] = {1, 2, 32, 33, 48, 64, 96, 1000, 1024};

struct planner {
    struct plan plan;
    const struct step *step;
    const struct trial *launch; // from the command line
};

void add_to_plan(struct plan *plan, struct trial trial)
{
    assert(plan->count < MAX_TRIALS);
    size_t at = plan->count++;
    for (; at > 0 && elements(plan->list[at - 1]) > elements(trial); at--)
        plan->list[at] = plan->list[at - 1];
    plan->list[at] = trial;
}

static void add(struct planner *p, struct trial trial)
{
    if (trial.block != 0 && (p->launch->block != 0 || !accepts_block(p->step, trial.block)))
        return;
    trial = launched_as(trial, p->launch);
    const size_t most = device.simulated ? MAX_SIMULATED : MAX_SANITIZED;
    if ((device.watches_memory && elements(trial) > most) || obstacle(p->step, &trial).s[0])
        return;
    const size_t most_rows = device.simulated ? p->step->problem->max_simulated_rows : 0;
    if (most_rows == 0 || trial.rows <= most_rows)
        add_to_plan(&p->plan, trial);
}

// Sizes around a warp, a block and a full grid; then other launches, and misaligned pointers.
static void add_vectors(struct planner *p)
{
    const struct job job = job_for(p->step, p->launch);
    const size_t block = job.block, grid = block * job.sms * job.blocks_per_sm;
    const size_t lengths[] = {0,    1,        2,         3,        5,         31,
                              32,   33,       block - 1, block,    block + 1, 2500,
                              3072, grid - 1, grid,      grid + 1, 20011,     5000011};
    for (size_t i = 0; i < COUNT(lengths); i++)
        add(p, (struct trial){1, lengths[i], .block = 0});
    for (size_t n = 4 * block; n <= 4 * block + 4; n += 4) // around one float4 per thread
        add(p, (struct trial){1, n, .block = 0});

    for (size_t i = 0; i < COUNT(other_blocks); i++) {
        add(p, (struct trial){1, other_blocks[i] + 1, .block = other_blocks[i]});
        add(p, (struct trial){1, 2500, .block = other_blocks[i]});
    }
    add(p, (struct trial){1, 20011, .block = WARP});
    add(p, (struct trial){1, 20011, .sms = 1, .blocks_per_sm = 1});
    add(p, (struct trial){1, 30011, .sms = 1, .blocks_per_sm = 3});

    const unsigned offsets[][2] = {{1, 1}, {3, 3}, {2, 6}, {1, 2}, {0, 2}};
    for (size_t i = 0; i < COUNT(offsets); i++) {
        add(p, (struct trial){1, 2, .offset_a = offsets[i][0], .offset_b = offsets[i][1]});
        add(p, (struct trial){1, 2500, .offset_a = offsets[i][0], .offset_b = offsets[i][1]});
    }
}

// Empty, one row, one column, odd lengths, and more rows than a grid's y can count.
static void add_matrices(struct planner *p)
{
    static const size_t shapes[][2] = {
        {0, 0},   {0, 5},     {5, 0},      {1, 1},       {1, 31},      {33, 1},   {3, 4},
        {31, 32}, {7, 361},   {33, 65},    {64, 128},    {5, 1025},    {1, 2500}, {1001, 3},
        {513, 4}, {70001, 3}, {70001, 68}, {1025, 1027}, {3, 1000003},
    };
    for (size_t i = 0; i < COUNT(shapes); i++)
        add(p, (struct trial){shapes[i][0], shapes[i][1], .block = 0});
    for (size_t i = 0; i < COUNT(other_blocks); i++)
        add(p, (struct trial){35, 29, .block = other_blocks[i]});
    add(p, (struct trial){301, 12, .sms = 1, .blocks_per_sm = 1});
    add(p, (struct trial){9, 32, .offset_a = 1, .offset_b = 0});
    add(p, (struct trial){9, 32, .offset_a = 0, .offset_b = 3});
}

struct plan plan_checks(const struct step *step, const struct options *options)
{
    const struct problem *const problem = step->problem;
    if (step->cooperative && !device.cooperative)
        errx(CANNOT_RUN,
             "%s cannot launch cooperatively, as this step must; use the simulator "
             "(add -sim to the make target)",
             device.name);

    if (options->one_shape) {
        const struct text why = obstacle(step, &options->trial);
        if (why.s[0] != '\0')
            errx(CANNOT_RUN, "cannot run %s: %s", shape_text(problem, &options->trial).s, why.s);
        return (struct plan){{options->trial}, 1};
    }

    struct planner p = {.step = step, .launch = &options->trial};
    if (!problem->matrix)
        add_vectors(&p);
    else if (problem->usual_heads.keys == 0)
        add_matrices(&p);
    for (size_t i = 0; i < problem->checked.count; i++)
        add(&p, problem->checked.list[i]);
    if (p.plan.count == 0)
        errx(CANNOT_RUN, "%s has no memory free for any check; stop what else uses it",
             device.name);
    return p.plan;
}
