// Whether a step keeps the contract and gets the right answer.
#ifndef CHECK_H
#define CHECK_H

#include "device.h"
#include "input.h"

#include <stdio.h>

struct verdict {
    bool right;
    bool faulted;  // the device reported a fault, whatever the answer was
    bool stopped;  // it passed most_work, so nothing is known of its answer
    bool mismatch; // the answer is wrong, on this kind of data
    unsigned data;
    char why[320]; // if not right
};

// What one call left behind.
struct outcome {
    struct verdict verdict;
    void *out, *scratch; // host copies; scratch only if the step shows its partial sums
};

enum { NAN_POISON = 0xFF };

// The spacing of floats at `value`.
double ulp(double value);

// Compares `out`, on the host, with the right answer, within the tolerance of step's problem.
struct verdict judge(const struct step *step, const struct input *input, const void *out);

// Whether two of the step's outputs have the same bits.
bool same_output(const struct step *step, const struct input *input, const void *x, const void *y);

// One checked call.
struct outcome call_once(const struct step *step, const struct input *input, struct conditions how);
void outcome_free(const struct outcome *outcome);

// Several calls, under different conditions, that must all be right and the same.
struct verdict check_input(const struct step *step, const struct input *input, bool quiet);

// check_input on each kind of data that the problem has.
struct verdict check_trial(const struct step *step, const struct trial *trial, uint64_t seed);

// As in "WRONG at n = 33 with 256 threads per block:".
void print_place(FILE *to, const char *lead, const struct step *step, const struct trial *trial);

// As in "To repeat it: ./step02 --n 33".
void print_repeat(FILE *to, const struct step *step, const struct trial *trial,
                  const struct options *options);

// Says what failed, and the command that repeats it.
void report_failure(FILE *to, const struct step *step, const struct trial *trial,
                    const struct verdict *verdict, const struct options *options);

#endif
