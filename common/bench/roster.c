// What the benchmark times. Make supplies the lists STEPS and PEERS (common/make/bench.mk).
#include "bench.h"
#include "peers/peer.h"

#include <assert.h>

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

struct contender find_program(const char *name)
{
    return (struct contender){name, named(name)->step, NULL};
}

size_t list_problems(const struct problem *list[MAX_CONTENDERS])
{
    size_t count = 0;
    for (const struct program *at = programs; at->step != NULL && count < MAX_CONTENDERS; at++) {
        size_t i = 0;
        while (i < count && strcmp(list[i]->name, at->step->problem->name) != 0)
            i++;
        if (i == count)
            list[count++] = at->step->problem;
    }
    return count;
}

struct entry *enter(struct roster *roster, struct contender contender)
{
    assert(roster->count < MAX_CONTENDERS);
    roster->list[roster->count] = (struct entry){.contender = contender};
    return &roster->list[roster->count++];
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

void enter_peers_and_floor(struct roster *roster)
{
    for (const struct peer *const *library = libraries; *library != NULL; library++)
        for (const struct peer *peer = *library; peer->name != NULL; peer++)
            if (peer->step.problem == roster->problem)
                enter(roster, (struct contender){peer->name, &peer->step, peer});
    enter(roster, FLOOR);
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
    struct roster roster = {.problem = problem};
    for (const struct program *at = programs; at->step != NULL; at++) {
        if (at->step->problem != problem)
            continue;
        const struct program *const kernel = named(at->kernel), *const rival = named(at->rival);
        if (rival->step != NULL && rival->step->problem == problem->refines)
            enter(&roster, find_program(rival->name)); // step 09, beside step 10
        // step12-double is step12, for a problem of its own.
        const char *const name = strcmp(at->label, "baseline") == 0            ? at->label
                                 : kernel->step == NULL || has_kernel(problem) ? at->name
                                                                               : kernel->name;
        enter(&roster, (struct contender){name, at->step, NULL});
    }
    enter_peers_and_floor(&roster);
    return roster;
}

struct contender find_dot(const char *name)
{
    const struct roster dots = contenders_for(&dot_problem);
    for (size_t i = 0; i < dots.count; i++)
        if (strcmp(dots.list[i].contender.name, name) == 0)
            return dots.list[i].contender;
    return (struct contender){.name = name};
}
