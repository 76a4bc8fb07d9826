// Inputs with their right answers, and whether a step keeps the contract and gets those.
#pragma once

#include "device.h"

// One set of inputs, on the host and on the device.
struct input {
    const struct problem *problem;
    struct trial trial;
    struct layout layout;
    struct sample host;
    struct buffer a, b;
    struct expected *want;
    void *out; // on the host: what the last call on this input wrote
};

struct input input_make(const struct problem *problem, const struct trial *trial, unsigned data,
                        uint64_t seed);
void input_free(const struct input *input);

// Other values of the same kind in the same buffers, and their right answer.
void input_refill(const struct input *input, uint64_t seed);

// The number at place i of an output, which is to be compared with want[i].
double answer_of(const struct input *input, const void *out, size_t i);

// The same input with an `out` of its own, for a call to compare with. The caller frees that alone.
struct input with_own_output(const struct input *input);

struct verdict {
    bool right;
    bool faulted;  // the device reported a fault, whatever the answer was
    bool mismatch; // the answer is wrong, on this kind of data
    unsigned data;
    char why[320]; // if not right
};

enum { NAN_POISON = 0xFF };

// How far `got` is from the first answer, in spacings of floats there.
double ulps_off(const struct input *input, double got);

// Compares `out`, on the host, with the right answer, within the tolerance of step's problem.
struct verdict judge(const struct step *step, const struct input *input, const void *out);

// Whether two of the step's outputs have the same bits.
bool same_output(const struct step *step, const struct input *input, const void *x, const void *y);

// One checked call.
struct verdict call_once(const struct step *step, const struct input *input, struct conditions how);

// Several calls, under different conditions, that must all be right and the same.
struct verdict check_input(const struct step *step, const struct input *input, bool quiet);

// As in "element 2499 is missing from the sum". Empty if no one element is shown to be the cause.
struct text find_culprit(const struct step *step, const struct trial *trial, unsigned data,
                         uint64_t seed);

// As in "WRONG at n = 33 with 256 threads per block:".
void print_place(FILE *to, const char *lead, const struct step *step, const struct trial *trial);

// As in "To repeat it: ./step02 --n 33".
void print_repeat(FILE *to, const struct step *step, const struct trial *trial,
                  const struct options *options);

// Says what failed, and the command that repeats it.
void report_failure(FILE *to, const struct step *step, const struct trial *trial,
                    const struct verdict *verdict, const struct options *options);
