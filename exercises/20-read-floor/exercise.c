// What exercise 20 asks.
#include "exercise/problems.h"

static const struct trial trials[] = {
    {1, 2, .offset_a = 1},
    {1, 103, .offset_a = 2},
    {1, 10003, .block = 64, .sms = 1, .blocks_per_sm = 3, .offset_a = 3},
};

const struct exercise exercise = {
    .optional = true,
    .step = {"Reach 90% of the read floor", &squares_problem, .block = BLOCK,
             .accepts = POWER_OF_TWO_FROM_64},
    .trials = TRIALS(trials),
    .counted = {.rows = 1, .cols = COUNTED_N},
    .floor_share = 0.9,
};
