// What exercise 03 asks.
#include "exercise/problems.h"

const struct exercise exercise = {
    .core = true,
    .step = {"Put the barriers where they belong", &sum_problem, .block = BLOCK,
             .accepts = POWER_OF_TWO},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets = {STILL_A_TREE(COUNTED_BLOCKS, ANY_TREE)},
};
