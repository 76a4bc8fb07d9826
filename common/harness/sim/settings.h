// What only the simulator, among devices, can be told and asked.
#pragma once

#include "harness/trial.h"
#include "sim/sim.h"

// The settings of later calls. device_run fills in those that a job and its conditions give.
extern struct sim_settings sim_settings;

struct column {
    const char *name; // NULL if there is no such column
    struct sim_counts counts;
};

// A table, and the change from the rival to `self`. `in_detail` tells global from shared memory.
void print_counts(FILE *to, struct text size, struct column rival, struct column self,
                  bool in_detail);
