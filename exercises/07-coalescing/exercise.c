// What exercise 07 asks.
#include "exercise/problems.h"

enum { GRID = 7, THREADS = GRID * BLOCK, N = 16 * THREADS, SECTORS = N / 8 };

static const struct trial trials[] = {
    {1, 2500, .sms = 1, .blocks_per_sm = 1},
    {1, THREADS + 1, .sms = 1, .blocks_per_sm = GRID},
    {1, 5003, .block = 64, .sms = GRID, .blocks_per_sm = 1},
};

static size_t scratch_bytes(const struct job *job)
{
    return (size_t)job->sms * job->blocks_per_sm * sizeof(float);
}

const struct exercise exercise = {
    .core = true,
    .all_or_nothing = true,
    .step = {"Turn chunks into a coalesced grid-stride loop", &sum_problem, .block = BLOCK,
             .accepts = POWER_OF_TWO_FROM_64, .scratch_bytes = scratch_bytes},
    .trials = TRIALS(trials),
    .counted = {1, N, .sms = 1, .blocks_per_sm = GRID},
    .budgets =
        {
            BUDGET(sectors, 0, SECTORS + SECTORS / 4,
                   "Let neighbouring threads load neighbouring elements."),
            FEW_ATOMICS(GRID),
        },
};
