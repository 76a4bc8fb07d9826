// What exercise 10 asks.
#include "exercise/problems.h"

const struct exercise exercise = {
    .core = true,
    .step = {"A maximum in a single pass", &maximum_problem, .block = BLOCK,
             .accepts = WHOLE_WARPS},
    .counted = {.rows = 1, .cols = COUNTED_N},
    .budgets =
        {
            BUDGET(launches, 1, 1, "Let the last block to finish do the second kernel's work."),
            BUDGET(most_blocks, 2, UNLIMITED, "Share the work among several blocks."),
            BUDGET(atomics, 0, 2 * COUNTED_BLOCKS + 2,
                   "Let one thread of each block take a ticket."),
        },
};
