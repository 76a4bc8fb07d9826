// What exercise 18 asks: the mean of each channel of n pixels, three bytes each.
#include "exercise/problems.h"

enum { CHANNELS = 3 };

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols * CHANNELS, 0, CHANNELS * sizeof(float), CHANNELS};
}

// Each channel has a range of its own, so that a byte in the wrong sum shows.
static void fill(const struct sample *sample, struct random *random)
{
    unsigned char *const a = sample->a;
    for (size_t i = 0; i < sample->cols * CHANNELS; i++)
        a[i] = (unsigned char)(255 - i % CHANNELS * 85 - random_below(random, 85));
}

static void reference(const struct sample *sample, struct expected *want)
{
    const unsigned char *const a = sample->a;
    for (size_t i = 0; i < sample->cols * CHANNELS; i++)
        add_term(&want[i % CHANNELS], a[i] / (double)sample->cols);
}

static struct tolerance tolerance(const struct job *job, unsigned data)
{
    (void)data;
    return sum_tolerance(job, POSITIVE);
}

static const struct problem problem = {
    .name = "mean-colour",
    .element = 1,
    .data = {"an orange image"},
    .layout = layout,
    .fill = fill,
    .reference = reference,
    .answer = float_answer,
    .tolerance = tolerance,
    .shown = TRIALS(vector_shown),
};

static const struct trial trials[] = {{1, 1000, .sms = 1, .blocks_per_sm = 2}};

// With a thread for each byte, there are three times the blocks.
enum { MOST_ATOMICS = CHANNELS * CHANNELS * COUNTED_BLOCKS };

const struct exercise exercise = {
    .step = {"The mean colour of an RGB image", &problem, .block = BLOCK,
             .accepts = POWER_OF_TWO_FROM_64},
    .trials = TRIALS(trials),
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets = {BUDGET(atomics, 0, MOST_ATOMICS,
                       "Reduce within each block, and use one atomic for each channel at most.")},
};
