// One set of inputs, on the host and on the device, with its right answer.
#ifndef INPUT_H
#define INPUT_H

#include "buffer.h"
#include "trial.h"

struct input {
    const struct problem *problem;
    struct trial trial;
    struct layout layout;
    struct sample host;
    struct buffer a, b;
    struct expected *want;
};

struct input input_make(const struct problem *problem, const struct trial *trial, unsigned data,
                        uint64_t seed);
void input_free(const struct input *input);

// Other values of the same kind in the same buffers, and their right answer.
void input_refill(const struct input *input, uint64_t seed);

// The number at place i of an output, which is to be compared with want[i].
double answer_of(const struct input *input, const void *out, size_t i);

#endif
