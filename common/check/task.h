// What PROBLEM= can name. A task is one of the harness's problems, opened up to any element type,
// to one vector or many rows, and to the arguments that people give it.
#pragma once

#include "function.h"
#include "harness/trial.h"

// types.c. Arrays whose element type is known only when the program runs.
extern const struct type {
    const char *name, *in_cuda;
    size_t bytes;
    double most;     // the largest value that the data may have
    double roundoff; // the relative error of one rounding to 16 bits; else 0
} types[CHECK_TYPES];

bool is_integer(enum check_type type);
double load(enum check_type type, const void *array, size_t i);
void store(enum check_type type, void *array, size_t i, double value);

// What an argument is for, in the usual order of each group.
enum input_role { IN, B, BIAS, SHAPE };
enum output_role { OUT = SHAPE + 1, SECOND, SCRATCH };
enum integer_role { ROWS = SCRATCH + 1, COLS, N, K, SEGMENTS, DIM, NDIM };
enum other_role { GAMMA = NDIM + 1, BETA, EPS, TEMPERATURE, TOP_P, STREAM, ROLES };

// The names that each role has in one task or another.
extern const char *const spellings[ROLES];

// A kind of data: one of the base problem's, times `scale`, plus `shift`.
struct kind {
    const char *name, *from;
    double scale, shift;
    bool is_hard, is_shuffled;
};

extern const struct task {
    const char *name, *what;
    const char *names; // of its arguments, in the usual order; ? marks one that may be left out
    const struct problem *base; // gives the data of each row and, unless this is set, its answer:
    void (*reference)(const struct sample *row, struct expected *want);
    const struct kind *kinds; // the first shows one lost element, and the last is timed

    enum { ONE, EACH, K_ANSWERS, EACH_SEGMENT } answers; // for each row
    enum { ADDS, SELECTS, COUNTS, SCALES } arithmetic;
    enum { NO_B, VECTOR, WEIGHTS, KEYS, UNIFORM, LABELS, OFFSETS } b;
    enum { NO_AXIS, ANY_AXIS, LAST_AXIS, FIRST_AXIS } axis; // if it takes a tensor's shape
    unsigned ks[4];                                         // what k is, by turns

    const char *ours, *library; // the programs and the peers that it is measured beside
} tasks[];                      // ends in one with no name

bool has_bins(const struct task *task);
