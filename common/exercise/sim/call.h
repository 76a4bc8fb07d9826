// One call of an answer, in which a shuffle from an absent lane is a fault only if its value is
// used.
#ifndef CALL_H
#define CALL_H

#include "harness/check.h"
#include "sim/sim.h"

struct call {
    struct outcome outcome;
    struct sim_counts counts;
};

struct call call_answer(const struct step *step, const struct input *input, struct conditions how);

// Names what the calls so far did that costs no marks, though the steps avoid it.
void print_remarks(FILE *to);

#endif
