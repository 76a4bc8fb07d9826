// Runs the code that the worksheets show, in the simulator. Each function gives what it saw.
#ifndef KERNELS_H
#define KERNELS_H

#include "sim/sim.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_THREADS = 256, TREE_BLOCKS = 3 };

// The slots of the last block, in which one that nothing wrote is NaN.
void run_guarded_load(unsigned n, unsigned block, float slots[MOST_THREADS]);

// One warp, whose lanes below `lanes` each read the element `first + stride * lane`.
struct sim_counts run_read(bool is_shared, unsigned lanes, unsigned first, unsigned stride);

void run_halving_tree(const float *a, unsigned block, float partials[TREE_BLOCKS]);

#ifdef __cplusplus
}
#endif

#endif
