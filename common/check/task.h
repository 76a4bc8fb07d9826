// What PROBLEM= can name. A task is one of the harness's problems, opened up to any element type,
// to one vector or many rows, and to the arguments that people give it.
#ifndef TASK_H
#define TASK_H

#include "harness/trial.h"

// What an argument is for: arrays that are read, arrays that are written, integers, and the rest.
enum role {
    IN,
    B,
    BIAS,
    SHAPE,
    OUT,
    SECOND,
    SCRATCH,
    N,
    ROWS,
    COLS,
    K,
    SEGMENTS,
    DIM,
    NDIM,
    GAMMA,
    BETA,
    EPS,
    STREAM,
    ROLES
};

// A kind of data: one of the base problem's, times `scale`, plus `shift`.
struct kind {
    const char *name, *from;
    double scale, shift;
    bool is_hard, is_shuffled;
};

struct task {
    const char *name, *what;
    const char *names; // of its arguments, in the usual order; ? marks one that may be left out
    const struct problem *base; // gives the data of each row and, unless this is set, its answer:
    void (*reference)(const struct sample *row, unsigned k, struct expected *want);
    const struct kind *kinds; // the first shows one lost element, and the last is timed

    enum { ONE, EACH, K_ANSWERS, EACH_SEGMENT } answers; // for each row
    enum { ADDS, SELECTS, COUNTS, SCALES } arithmetic;
    enum { NO_B, VECTOR, WEIGHTS, LABELS, OFFSETS } b;
    enum { NO_AXIS, ANY_AXIS, LAST_AXIS, FIRST_AXIS } axis; // if it takes a tensor's shape
    unsigned ks[4];                                         // what k is, by turns

    const char *ours, *library; // the programs and the peers that it is measured beside
};

extern const struct task tasks[]; // ends in one with no name

static inline bool has_bins(const struct task *task)
{
    return task->answers == K_ANSWERS && task->arithmetic == COUNTS;
}

// The names that each role has in one task or another.
extern const char *const spellings[ROLES];

// The role that a name has, or ROLES. The name ends at a space or a question mark.
enum role role_of(const char *name);

#endif
