// A reading of the user's function: which argument is which.
#ifndef READING_H
#define READING_H

#include "function.h"
#include "task.h"

struct reading {
    const struct task *task;
    struct check_function function;
    enum role roles[CHECK_MOST]; // of each parameter
    bool takes[ROLES];
    enum check_type type[ROLES]; // of an array's elements
    bool on_host;                // it wants pointers to host memory
    bool takes_mean;             // of the rows' losses
    double eps;
    unsigned k; // if not 0, k is always this
};

enum { MOST_READINGS = 48 };

struct readings {
    struct reading list[MOST_READINGS]; // the likeliest first
    size_t count;
};

// Those that fit the types of the function. `named` is NULL, or the names of its parameters.
void find_readings(struct readings *found, const struct reading *blank, const char *named);

// As in "solve(float *in, float *out, n)".
void print_reading(const struct reading *reading);

// The task, for the shell: its programs, its peers, and each name that a CALL may use, with a type.
void print_names(const struct task *task, enum check_type element);

// Which names a CALL may use, and one to start from.
void print_call_help(const struct task *task, const char *callee, bool is_kernel);

#endif
