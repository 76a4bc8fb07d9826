// The trials that a step must pass.
#ifndef PLAN_H
#define PLAN_H

#include "options.h"

enum { MAX_TRIALS = 256 };

struct plan {
    struct trial list[MAX_TRIALS]; // smallest first
    size_t count;
};

void add_to_plan(struct plan *plan, struct trial trial);

// The shape that the options name, or else every shape at which such steps tend to break.
// Ends the program if this device cannot run the step, or the named shape.
struct plan plan_checks(const struct step *step, const struct options *options);

#endif
