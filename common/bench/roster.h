// What the benchmark times: every .cu file under steps/, and the libraries that were found.
#ifndef ROSTER_H
#define ROSTER_H

#include "harness/lesson.h"

enum { MAX_CONTENDERS = 128 };

struct roster {
    struct contender list[MAX_CONTENDERS];
    size_t count;
};

void add_contender(struct roster *roster, struct contender contender);
void add_peers_and_floor(struct roster *roster, const struct problem *problem);

// In order, each under the name of its program: step03, step03-strided, step11-baseline.
struct roster all_steps(void);

// Those that solve `problem`, under the names that its CSV gives them, and then the floor.
struct roster contenders_for(const struct problem *problem);

// A variant that a chapter shows beside its step. It keeps the name of its program.
bool is_aside(const struct contender *contender);

// As CUB_VERSION gives it, such as 300500 for 3.5.0. It is 0 if CUB was left out.
int cccl_version(void);

// Its step is NULL if the roster has no such name.
struct contender find(const struct roster *roster, const char *name);

#endif
