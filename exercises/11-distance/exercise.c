// What exercise 11 asks: the Manhattan distance between a and b.
#include "exercise/problems.h"

#include <math.h>

static struct layout layout(size_t rows, size_t cols)
{
    return (struct layout){rows * cols, rows * cols, sizeof(float), 1};
}

static void reference(const struct sample *sample, struct expected *want)
{
    const float *const a = sample->a, *const b = sample->b;
    for (size_t i = 0; i < sample->cols; i++)
        add_term(want, fabs((double)a[i] - b[i]));
}

static const struct problem problem = {
    .name = "distance",
    .element = sizeof(float),
    .data = FLOAT_DATA,
    .layout = layout,
    .fill = fill_two_vectors,
    .reference = reference,
    .answer = float_answer,
    .tolerance = sum_tolerance,
    .shown = TRIALS(vector_shown),
};

static const struct trial trials[] = {
    {1, 2, .offset_a = 1, .offset_b = 1},
    {1, 6, .block = 0},
    {1, 7, .block = 0},
    {1, 99, .offset_a = 3, .offset_b = 3},
    {1, 100, .offset_a = 2, .offset_b = 6},
    {1, 101, .offset_b = 2},
    {1, 102, .offset_a = 1, .offset_b = 2},
    {1, 1003, .block = 32, .sms = 1, .blocks_per_sm = 2, .offset_a = 1, .offset_b = 3},
};

// Two loads per warp, a store per block, and a load and a store for the final sum.
enum { START_REQUESTS = 2 * COUNTED_N / 32 + COUNTED_BLOCKS + 2 };

const struct exercise exercise = {
    .step = {"Vector loads for a distance", &problem, .block = BLOCK, .accepts = WHOLE_WARPS},
    .trials = TRIALS(trials),
    .counted = {1, COUNTED_N, .offset_a = 1, .offset_b = 1},
    .budgets = {BUDGET(
        global_requests, 0, START_REQUESTS / 2 - 1,
        "Load each float4 whole, into a variable, after a head that aligns both vectors.")},
};
