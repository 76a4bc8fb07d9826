// What exercise 05 asks.
#include "exercise/problems.h"

static const struct trial trials[] = {
    {1, 2 * BLOCK - 1, .block = 0}, {1, 2 * BLOCK + 1, .block = 0}, {1, 2200, .block = 32}};

const struct exercise exercise = {
    .all_or_nothing = true,
    .step = {"Add while loading", &sum_problem, .block = BLOCK, .accepts = POWER_OF_TWO},
    .trials = TRIALS(trials),
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets =
        {
            BUDGET(barriers, 0, (COUNTED_BLOCKS / 2 + 1) * 10,
                   "With two elements per thread, half as many blocks are enough."),
            BUDGET(sectors, 0, COUNTED_N / 8 + 2 * COUNTED_BLOCKS,
                   "In each load, let neighbouring threads take neighbouring elements."),
            STILL_A_TREE(COUNTED_BLOCKS / 2, ANY_TREE),
        },
};
