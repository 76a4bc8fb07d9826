// The measurements that `make bench` takes. Each writes its own CSV, and ends the program with
// FOUND_WRONG rather than record the time of a wrong answer.
#ifndef STUDIES_H
#define STUDIES_H

#include "harness/problem.h"
#include "sheet.h"

// times.c
void time_problem(const struct bench *bench, const struct problem *problem);
void time_random_shapes(const struct bench *bench, const struct problem *problem);
void time_grids(const struct bench *bench);
void time_awkward_inputs(const struct bench *bench);

// cycles.cu
void count_cycles(const struct bench *bench);

// errors.c
void measure_errors(const struct bench *bench);

#endif
