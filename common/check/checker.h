// The parts of `make check`. The user's function is read as an answer to a task, and posed to the
// harness as a step. A search then has a worker call it, until there is a verdict.
#pragma once

#include "function.h"
#include "harness/lesson.h"
#include "words/words.h"

#include <float.h>

// main.c. One of make's variables, or NULL if it is empty.
const char *setting(const char *name);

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

// task.c. What an argument is for, in the usual order of each group.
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

// What PROBLEM= can name. A task is one of the harness's problems, opened up to any element type,
// to one vector or many rows, and to the arguments that people give it.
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

// reading.c. Which argument is which.
enum { MOST_READINGS = 48 };

extern struct reading {
    const struct task *task;
    struct check_function function;
    unsigned roles[CHECK_MOST]; // of each parameter
    bool takes[ROLES];
    enum check_type type[ROLES]; // of an array's elements
    bool on_host;                // it wants pointers to host memory
    bool takes_mean;             // of the rows' losses
    double eps;
    unsigned k;            // if not 0, k is always this
} readings[MOST_READINGS]; // the likeliest first

size_t find_readings(struct reading blank); // those that fit the function's types; says how many
void print_reading(const struct reading *reading); // as in "solve(float *in, float *out, n)"

// The head of the function that holds CALL, and the advice on how to write one.
void print_call_head(const struct reading *blank, bool is_typed);
void print_call_help(const struct task *task, const char *callee, bool is_kernel);

// posed.c. A problem in the user's own types, and a step that makes the call. `pose` sets them.
extern struct reading posed;
extern struct problem posed_problem;
extern struct step users_step;
void pose(const struct reading *reading);

// What follows from the shape of a call.
struct sizes {
    size_t outer, length, inner; // the input is such a tensor, and is reduced along its length
    unsigned k;
    size_t each, count;  // the answers per row, and all of them
    size_t bias, second; // where the bias starts in b, and the second output in out, in bytes
    struct layout layout;
};
struct sizes sizes_of(size_t rows, size_t cols, size_t segments);

#define GAMMA_VALUE 1.5
#define BETA_VALUE (-0.25)

// attention.c. What differs for that task. Each magnitude is the error that is allowed.
void fill_attention(const struct sample *s, struct random *random);
void work_out_attention(const struct sample *s, struct expected *want);

// call.c. How users_step calls the function.
extern bool clears_output, is_in_call;
void call_function(const struct job *job);

// ours.c. Our function for this task, or for the nearest problem that we have one for, and the
// shape as that problem has it. It has no `run` if there is none. This may pose another reading.
struct step ours_at(struct trial *shape);

// worker.c. One call. Time in the simulator is counted work, so it is the same on every machine.
#define WORK_PER_SECOND 1e8

extern struct attempt {
    size_t rows, cols;
    unsigned data;
    bool reverse, misaligned, garbage, profiled;
    bool explains; // print the faults, and look for the cause
    double most_seconds;
    const char *hard_case; // its name, if it is one

    struct result {
        // The last three are no failures: the work ran out, the clock ran out, or the simulator has
        // a limit that the call passed.
        enum { PASSED, FAILED, STOPPED, HUNG, TOO_LARGE } outcome;
        bool made_no_progress; // the fault is a loop that the simulator takes for endless
        double seconds;
        size_t blocks, block_size; // of its largest launch; 0 if not known
        bool overwrites_input;     // this alone is no failure
        bool has_leaked;           // half of the device memory, over all the calls of this worker
        char why[320];
        struct text cause;
    } result;
} * current; // both processes see it

extern pid_t worker; // 0 if there is none
extern FILE *report; // its way to the user: what the user's code prints is lost

// Runs a task in the worker, and starts one if there is none. A failure ends it.
struct result in_worker(void (*task)(void), struct attempt attempt);
int end_worker(void);    // returns its wait status
void make_attempt(void); // the task that makes the current attempt

// sim/backend.c and gpu/backend.c. The first two come around each checked call. The third prints
// counts or times beside ours, and leaves any wrong answer in `current`.
void before_call(const struct attempt *attempt);
void after_call(struct result *result); // fills in its cost
void measure_function(void);

// search.c. What the user has said of the function, and what the calls have shown.
extern struct limits {
    size_t n, rows, cols, multiple;
    bool has_one_shape;
    size_t one_rows, one_cols;
} limits;

extern struct findings {
    struct attempt ordinary[1024];     // every call, whatever came of it
    struct attempt hard[MAX_DATA + 4]; // those that failed
    size_t count, hard_count;
    const struct attempt *failure, *pass; // the smallest and the largest ordinary one, or NULL
    struct trial shown[4];                // the shapes to measure; the last has no rows
    bool is_slow;
    bool has_reading; // one of them was right on the small input
} found;

#define FOR_EACH_CALL(a)                                                                           \
    for (const struct attempt *(a) = found.ordinary; (a) < found.ordinary + found.count; (a)++)

void choose_reading(size_t count); // poses the first that is right on a small input
void search(void);
bool call_for_profiler(void); // in place of the search: one large call, and whether it was right

// verdict.c. Measures a function that is right, and ends with a line that starts with Right or
// Wrong.
enum status give_verdict(bool is_strict);
struct text attempt_text(const struct attempt *a);
