// The parts of `make bench`.
#pragma once

#include "harness/gpu/timing.h"

// main.c. A CSV, which is always a new file: plots/record moves it into its set.
FILE *open_sheet(const char *name, const char *suffix);
void close_sheet(FILE *sheet);

extern const char *commit;

// roster.c. What can be timed: every .cu file under steps/, and the libraries that were found.
enum { MAX_CONTENDERS = 128 };

struct roster {
    const struct problem *problem;
    struct entry list[MAX_CONTENDERS];
    size_t count;
};

// The caller may set the launch of the new entry.
struct entry *enter(struct roster *roster, struct contender contender);
void enter_peers_and_floor(struct roster *roster);

// Those that solve `problem`, under the names that its CSV gives them, and then the floor.
struct roster contenders_for(const struct problem *problem);

// One such as step03-strided, or a library's dot product. Its step is NULL if there is no such
// name.
struct contender find_program(const char *name);
struct contender find_dot(const char *name);

// Each problem that a step has, once, in order. Returns how many there are.
size_t list_problems(const struct problem *list[MAX_CONTENDERS]);

// A variant that a chapter shows beside its step. It keeps the name of its program.
bool is_aside(const struct contender *contender);

// As CUB_VERSION gives it, such as 300500 for 3.5.0. It is 0 if CUB was left out.
int cccl_version(void);

// shapes.c. From 2^14 to 2^27 elements, smallest first. The size is spread evenly on a log scale,
// and so is the number of rows, from one to all. Unless `matrix`, each is a single row.
enum { RANDOM_SHAPES = 40, USUAL_SHAPE_SEED = 2718 };
void draw_shapes(struct trial shapes[RANDOM_SHAPES], uint64_t seed, bool matrix);

// The measurements, in times.c, cycles.cu and errors.c. Each writes its own CSV, and ends the
// program with FOUND_WRONG rather than record the time of a wrong answer.
void time_problem(const struct problem *problem);
void time_random_shapes(const struct problem *problem, uint64_t seed);
void time_grids(void);
void time_awkward_inputs(void);
void count_cycles(void);
void measure_errors(void);
