// What an exercise asks. Each exercises/NN-name/exercise.c defines one, out of the learner's reach.
#pragma once

#include "harness/problem.h"
#include "sim/sim.h"

// Limits on one field of struct sim_counts, and what to tell a learner who is outside them.
struct budget {
    const char *name;
    size_t offset;
    uint64_t least, most;
    const char *advice;
};

#define BUDGET(field, least, most, advice)                                                         \
    {                                                                                              \
        (#field), offsetof(struct sim_counts, field), (least), (most), (advice)                    \
    }
#define UNLIMITED UINT64_MAX

enum { MAX_BUDGETS = 6 };

struct exercise {
    bool core;           // one of those that fill two labs
    bool optional;       // for extra marks
    bool all_or_nothing; // the task is the budget, so an answer outside it earns no marks

    struct step step;       // exercise_step fills in `run`, and the memory if it is left out
    struct trials trials;   // beyond those that every exercise gets (harness/calls.c)
    struct trial one_large; // if given, one more, which is run once, on the first kind of data

    struct trial counted; // where the budgets apply, and the cap on one thread's loads
    struct budget budgets[MAX_BUDGETS];
    double floor_share; // if not 0, the share of the read floor's speed to reach on a GPU

    // What to tell a learner whose answer is first wrong on that kind of data. May be NULL.
    const char *advice[MAX_DATA];
    const char *advice_on_nan; // in place of the first of those, if the answer holds a NaN

    // Some calls run the warps of each block last to first, which shows an answer that takes its
    // order from an atomic.
    bool reverse_warps;
};

extern const struct exercise exercise;

// The learner's.
void run(const struct job *job);

// The scratch or the state of an exercise that does not say how much it has.
size_t usual_bytes(const struct job *job);

// The exercise and the learner's `run`, as a step for the harness.
const struct step *exercise_step(void);
