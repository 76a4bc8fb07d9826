// What exercise 06 asks.
#include "exercise/problems.h"

const struct exercise exercise = {
    .core = true,
    .step = {"Make a volatile last warp safe", &sum_problem, .block = BLOCK,
             .accepts = POWER_OF_TWO_FROM_64},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets =
        {
            BUDGET(barriers, 0, (COUNTED_BLOCKS + 1) * 4,
                   "Only one warp works on the last six levels: the block need not wait."),
            STILL_A_TREE(COUNTED_BLOCKS, 64),
        },
};
