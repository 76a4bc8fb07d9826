// What several exercises share: problems, parts of problems, and budgets.
#pragma once

#include "exercise.h"
#include "problems/floats.h"

// a holds n floats and out one. For n = 0 that is 0, 0, INFINITY and -INFINITY.
extern const struct problem sum_problem, squares_problem, minimum_problem, maximum_problem;

// Both a and b, with the data of FLOAT_DATA.
void fill_two_vectors(const struct sample *sample, struct random *random);

// Within 1% of FLT_MAX, so that an identity such as 1e30f fails.
float near_largest(struct random *random);

extern const struct trial matrix_shown[3];

// Rows that are longer than a block.
extern const struct trial long_rows[2];

// For a float sum of n terms on the data of FLOAT_DATA.
struct tolerance sum_tolerance(const struct job *job, unsigned data);

// For the counts to be taken on whole blocks of the usual size.
enum { BLOCK = 256, COUNTED_BLOCKS = 32, COUNTED_N = COUNTED_BLOCKS * BLOCK };

// One for each block, and one for a block that combines their results.
#define FEW_ATOMICS(blocks)                                                                        \
    BUDGET(atomics, 0, (blocks) + 1,                                                               \
           "Atomics queue up: use one per block at most, and no more blocks than n needs.")

// What keeps a repaired tree a tree, in a grid of `blocks` with one more to add their sums. It may
// make `requests` to shared memory in each, and an atomic there for each warp.
#define STILL_A_TREE(blocks, requests)                                                             \
    FEW_ATOMICS(blocks),                                                                           \
        BUDGET(shared_atomics, 0, ((blocks) + 1) * 20, "Keep the tree: atomics take turns."),      \
        BUDGET(shared_requests, 0, ((blocks) + 1) * (requests),                                    \
               "Keep a tree, and give its work to the first threads so that whole warps idle.")

// Enough for any tree of BLOCK slots, and too few for one thread to add them all.
enum { ANY_TREE = 240 };

// Where the task is an awkward block size, launching another one avoids it.
#define BLOCK_SIZE(threads)                                                                        \
    BUDGET(block_size, (threads), (threads), "Launch job->block threads per block.")
