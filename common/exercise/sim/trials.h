// The trials that an exercise must pass in the simulator.
#ifndef TRIALS_H
#define TRIALS_H

#include "harness/plan.h"

// The shape that the options name, or else far fewer than a step gets: a class is graded on these.
struct plan plan_exercise(const struct step *step, const struct options *options);

// Many trips per thread, many blocks, and many elements. These get one call each.
struct plan plan_large(const struct step *step);

#endif
