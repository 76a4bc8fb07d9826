// A task as the harness sees it: a problem in the user's own types, and a step that makes the call.
#ifndef POSED_H
#define POSED_H

#include "harness/check.h"
#include "reading.h"

extern struct reading posed;
extern struct problem posed_problem;
extern struct step users_step;

// Sets those three.
void pose(const struct reading *reading);

// Where the bias starts in b, and the second output in out, in bytes.
size_t bias_start(size_t cols);
size_t second_start(const struct shape *shape);

// A tensor of outer x length x inner elements, which is reduced along its length.
struct view {
    size_t outer, length, inner;
};
struct view view_of(const struct shape *shape);
unsigned k_of(const struct shape *shape);

#define GAMMA_VALUE 1.5
#define BETA_VALUE (-0.25)

// call.c: how users_step calls the function.
extern bool clears_output, is_in_call;
void call_function(const struct job *job);

#endif
