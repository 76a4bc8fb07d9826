// What exercise 01 asks.
#include "exercise/problems.h"

static const struct trial trials[] = {{1, 255, .block = 0}, {1, 2500, .block = 1024}};

const struct exercise exercise = {
    .core = true,
    .step = {"Repair the tail of a sum of squares", &squares_problem, .block = BLOCK,
             .accepts = POWER_OF_TWO},
    .trials = TRIALS(trials),
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets = {STILL_A_TREE(COUNTED_BLOCKS, ANY_TREE)},
};
