// What exercise 04 asks.
#include "exercise/problems.h"

const struct exercise exercise = {
    .core = true,
    .all_or_nothing = true,
    .step = {"Remove the bank conflicts of a strided-index tree", &squares_problem, .block = BLOCK,
             .accepts = POWER_OF_TWO},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets =
        {
            BUDGET(bank_conflicts, 0, 0,
                   "Lanes of one warp still use different slots in one bank."),
            BUDGET(shuffles, 0, 0, "Shuffles come later: this is about shared memory."),
            BUDGET(shared_requests, 1, UNLIMITED, "Keep the tree in shared memory."),
            STILL_A_TREE(COUNTED_BLOCKS, 80),
        },
};
