// Prefix sums of a vector. a, out: n floats. out[i] = a[0] + ... + a[i].
#include "scan.h"

enum { ZEROS = 3 };

// A block's total of exactly 0 must not be mistaken for a missing one.
static void fill(const struct sample *sample, struct random *random)
{
    if (sample->data != ZEROS)
        scan_fill(sample, random);
}

// At worst, a carry goes from each block's worth of elements to the next.
static struct tolerance tolerance(const struct job *job, unsigned data)
{
    return rounding(loop_depth(job, job->n / job->block) + 64, data);
}

// Small blocks, so that even the simulator has more tiles than one block has threads.
static const struct trial checked[] = {{.rows = 1, .cols = 35001, .block = 32}};
static const struct trial shown[] = {
    {.rows = 1, .cols = 1 << 16}, {.rows = 1, .cols = 1 << 20}, {.rows = 1, .cols = 1 << 24}};

const struct problem scan_problem = {
    .name = "scan",
    .element = sizeof(float),
    .data = {"small integers", "positive floats", "floats with a spike", "zeros", "signed floats"},
    .layout = float_for_each_element,
    .fill = fill,
    .reference = scan_reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .large_output = true,
    .checked = TRIALS(checked),
    .shown = TRIALS(shown),
    .simulated = {.rows = 1, .cols = 1 << 16},
    .benched = {vector_benched + 3, 7}, // from 2^16
    .on_random_shapes = {"step22"},
};
