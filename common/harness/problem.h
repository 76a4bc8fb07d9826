// What the harness needs to know of a problem: its inputs, its right answer, its shapes.
#pragma once

#include "random.h"
#include "step.h"

// One shape, launched one way. A launch field that is zero means "the usual".
struct trial {
    size_t rows, cols;
    unsigned block, sms, blocks_per_sm;
    unsigned offset_a, offset_b; // how many elements past a 256-byte boundary the inputs start
    unsigned k;
    const char *data; // the name of the kind of data to measure on; NULL for the problem's last
    struct heads heads;
};

struct trials {
    const struct trial *list;
    size_t count;
};

#define TRIALS(array)                                                                              \
    {                                                                                              \
        (array), sizeof(array) / sizeof((array)[0])                                                \
    }

// The memory that a shape needs.
struct layout {
    size_t a, b; // elements
    size_t out_bytes;
    size_t answers; // the numbers that out holds
};

// The inputs, on the host. A problem that needs another size adds it here, and to struct job.
struct sample {
    size_t rows, cols;
    unsigned data; // which of the problem's kinds of data
    void *a, *b;
    unsigned k;
    size_t segments;
    struct heads heads;
};

// One number of the right answer.
struct expected {
    double value;
    double magnitude; // the sum of the absolute values of its terms
};

// An answer may be off by `ulps` float spacings at its value, plus `share` of its magnitude.
struct tolerance {
    double ulps, share;
};

enum { MAX_DATA = 16 };

struct problem {
    const char *name;           // also names its CSV
    bool matrix;                // takes --rows and --cols, not --n
    size_t max_cols;            // 0 for no limit
    size_t element;             // bytes in an element of a or b
    const char *data[MAX_DATA]; // the kinds of data: the first is exact; the last is the usual

    struct layout (*layout)(size_t rows, size_t cols);
    void (*fill)(const struct sample *sample, struct random *random);      // a and b start zeroed
    void (*reference)(const struct sample *sample, struct expected *want); // want starts zeroed
    double (*answer)(const void *out, size_t i);
    struct tolerance (*tolerance)(const struct job *job, unsigned data); // NULL: none at all

    const struct problem *refines; // the same sum of the same inputs, less strictly checked

    bool large_output; // out counts as traffic, so the floor is a copy and not a read
    bool shows_errors; // the lesson is accuracy: print each contender's error
    bool shows_bits;   // the lesson is that they stay the same: print them for several launches

    struct trials checked;           // beyond those that every problem gets (plan.c)
    struct trials shown;             // what a step times by default
    struct trial simulated;          // what it counts by default in the simulator
    struct trials benched;           // what `make bench` times
    const char *on_random_shapes[2]; // the programs that it also times on random shapes

    // For a problem with more sizes than rows and cols. It has `layout_for` in place of `layout`.
    unsigned usual_k, max_k;
    struct heads usual_heads; // with these, it is checked only on its own shapes
    size_t (*unread)(const struct sample *shape); // elements of a that no step needs
    size_t (*segments)(size_t n, unsigned data);
    struct layout (*layout_for)(const struct sample *shape);       // a and b do not exist yet
    double (*answer_for_k)(const void *out, size_t i, unsigned k); // in place of `answer`

    size_t element_b;          // bytes in an element of b, if that is not `element`
    size_t max_simulated_rows; // in its usual checks, if even a short row is slow there; or 0
};
