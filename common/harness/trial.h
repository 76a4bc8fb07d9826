// From a trial to the job that a step gets: its launch, its memory, and how to name it.
#pragma once

#include "problem.h"
#include "status.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { WARP = 32, MAX_BLOCK = 1024 };

// number.c. Reads 2500, 1e6, 2.5e3, 2^20, 1,000,000 or 1_000_000, or ends the program. The message
// puts `lead` before the text, as in "--n " or "MAX_N=".
uint64_t read_number(const char *lead, const char *text, uint64_t least, uint64_t most);

// A string that can be returned by value. It lasts to the end of the expression that made it.
struct text {
    char s[160];
};

__attribute__((format(printf, 1, 2))) struct text text_of(const char *format, ...);

// 1000000 as "1,000,000".
struct text grouped(uint64_t value);

// trial.c. The block sizes that a step takes.
bool accepts_block(const struct step *step, unsigned block);
struct text block_rule_text(const struct step *step);

// How many kinds of data the problem has, and the number of the one that the trial names. A name
// that the problem lacks gives data_count.
unsigned data_count(const struct problem *problem);
unsigned data_of(const struct problem *problem, const struct trial *trial);

// The sample, without its arrays.
struct sample shape_of(const struct problem *problem, const struct trial *trial);

struct layout layout_of(const struct problem *problem, const struct trial *trial);
size_t element_of_b(const struct problem *problem);
size_t input_bytes(const struct problem *problem, const struct trial *trial);

// The job, without its pointers. A step that cannot use the trial's block size keeps its own.
struct job job_for(const struct step *step, const struct trial *trial);
size_t scratch_bytes(const struct step *step, const struct job *job);
size_t state_bytes(const struct step *step, const struct job *job);

// Whether the step needs clusters and cannot have them here, and the words that say so.
bool lacks_clusters(const struct step *step);
#define NEEDS_CLUSTERS                                                                             \
    "needs clusters (a GPU and a build for sm_90 or later, with CUDA 12.0 or later)"

// Why the trial cannot be run on this machine, and what to do. Empty if it can.
struct text obstacle(const struct step *step, const struct trial *trial);

// "2,500" or "4,000 x 361". In a sentence, the first becomes "n = 2,500".
struct text shape_text(const struct problem *problem, const struct trial *trial);
struct text size_text(const struct problem *problem, const struct trial *trial);

// options.c. The command line of a step.
struct options {
    const char *program;
    bool one_shape;     // --n, --rows or --cols was given
    struct trial trial; // that shape, and how to launch every shape
    uint64_t seed;
    bool csv, check_only, sanitize;
    bool warm, profile;  // on a GPU
    bool lines, reverse; // in the simulator, as are the two below
    const char *trace;
    size_t trace_block;
};

enum { DEFAULT_SEED = 1 };

// Ends the program after --help, or at anything that `step` cannot use.
struct options parse_options(int argc, char **argv, const struct step *step);

// `trial`, with whatever it leaves open taken from `launch`.
struct trial launched_as(struct trial trial, const struct trial *launch);

// The options that select the trial, each after a space: those for its launch, and all of them.
struct text settings_text(const struct trial *trial);
struct text trial_arguments(const struct step *step, const struct trial *trial,
                            const struct options *options);
