// Random shapes, so that no step can have been tuned for them.
#ifndef SHAPES_H
#define SHAPES_H

#include "harness/problem.h"

enum { RANDOM_SHAPES = 40, USUAL_SHAPE_SEED = 2718 };

struct shapes {
    struct trial list[RANDOM_SHAPES];
};

// From 2^14 to 2^27 elements, smallest first. The size is spread evenly on a log scale, and so is
// the number of rows, from one to all. Unless `matrix`, each is a single row.
struct shapes random_shapes(uint64_t seed, bool matrix);

#endif
