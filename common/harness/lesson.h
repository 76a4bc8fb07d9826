// One run of a step's program: what it is about, and what it is compared with.
#pragma once

#include "check.h"

// A step, a baseline or a library call, under the name by which it is compared with others.
struct contender {
    const char *name; // as tables and CSVs show it
    const struct step *step;
    const struct peer *peer; // NULL unless it is a library call
};

struct lesson {
    struct contender self;
    struct contender rival; // the step before, or a baseline; its step is NULL if there is none
    struct options options;
    FILE *to; // where everything but CSV goes
};

// Checks `self`, measures it beside `rival`, and reports. `baseline` stands in for a rival that
// cannot run on this GPU.
enum status run_lesson(struct contender self, struct contender rival, struct contender baseline,
                       int argc, char **argv);

// exhibit.c. Each block's partial sum beside the right one. Returns whether every case was right.
bool show_partials(const struct lesson *lesson);

// The error of the step and of its rival, on each kind of inexact data.
void show_errors(const struct lesson *lesson);

// The bits of the answer, and of the rival's, for one input launched in several ways.
void show_bits(const struct lesson *lesson);

// Times on a GPU (gpu/measure.c), counts in the simulator (sim/measure.c).
// Returns whether the step was right in the measured runs too.
bool measure(const struct lesson *lesson);
