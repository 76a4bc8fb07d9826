// What the benchmark times. Make supplies the lists STEPS and PEERS (common/make/bench.mk).
#include "roster.h"

#include "harness/gpu/timing.h"
#include "peers/peer.h"

#include <assert.h>
#include <string.h>

#define X(record, ...) extern const struct step record;
STEPS
#undef X

#define X(list) extern const struct peer list[];
PEERS
#undef X

// A .cu file under steps/.
struct program {
    const struct step *step;
    const char *name;           // step03, step03-strided, step11-baseline
    const char *label;          // step03, strided, baseline
    const char *kernel, *rival; // the names of the kernel.cu beside it, and of its rival or ""
};

#define X(record, ...) {&(record), __VA_ARGS__},
static const struct program programs[] = {STEPS{.step = NULL}};
#undef X

#define X(list) list,
static const struct peer *const libraries[] = {PEERS NULL};
#undef X

// Its step is NULL if there is no such program.
static const struct program *named(const char *name)
{
    const struct program *program = programs;
    while (program->step != NULL && strcmp(program->name, name) != 0)
        program++;
    return program;
}

void add_contender(struct roster *roster, struct contender contender)
{
    assert(roster->count < MAX_CONTENDERS);
    roster->list[roster->count++] = contender;
}

static void add(struct roster *roster, const char *name, const struct step *step)
{
    add_contender(roster, (struct contender){name, step, NULL});
}

struct roster all_steps(void)
{
    struct roster roster = {.count = 0};
    for (const struct program *at = programs; at->step != NULL; at++)
        add(&roster, at->name, at->step);
    return roster;
}

bool is_aside(const struct contender *contender)
{
    const struct program *const program = named(contender->name);
    return program->step != NULL && strcmp(program->name, program->kernel) != 0;
}

int cccl_version(void)
{
    for (const struct peer *const *library = libraries; *library != NULL; library++)
        if ((*library)->cccl != 0)
            return (*library)->cccl;
    return 0;
}

void add_peers_and_floor(struct roster *roster, const struct problem *problem)
{
    for (const struct peer *const *library = libraries; *library != NULL; library++)
        for (const struct peer *peer = *library; peer->name != NULL; peer++)
            if (peer->step.problem == problem)
                add_contender(roster, (struct contender){peer->name, &peer->step, peer});
    add_contender(roster, FLOOR);
}

static bool has_kernel(const struct problem *problem)
{
    for (const struct program *at = programs; at->step != NULL; at++)
        if (strcmp(at->name, at->kernel) == 0 && at->step->problem == problem)
            return true;
    return false;
}

struct roster contenders_for(const struct problem *problem)
{
    struct roster roster = {.count = 0};
    for (const struct program *at = programs; at->step != NULL; at++) {
        if (at->step->problem != problem)
            continue;
        const struct program *const kernel = named(at->kernel), *const rival = named(at->rival);
        if (rival->step != NULL && rival->step->problem == problem->refines)
            add(&roster, rival->name, rival->step); // step 09, beside step 10
        if (strcmp(at->label, "baseline") == 0)
            add(&roster, at->label, at->step);
        else if (kernel->step == NULL || has_kernel(problem))
            add(&roster, at->name, at->step);
        else // step12-double is step12, for a problem of its own
            add(&roster, kernel->name, at->step);
    }
    add_peers_and_floor(&roster, problem);
    return roster;
}

struct contender find(const struct roster *roster, const char *name)
{
    for (size_t i = 0; i < roster->count; i++)
        if (strcmp(roster->list[i].name, name) == 0)
            return roster->list[i];
    return (struct contender){.name = name};
}
