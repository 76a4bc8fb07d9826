// shapes [SEED]: prints the benchmark's random matrices, as lines of "rows cols".
#include "bench/shapes.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : USUAL_SHAPE_SEED;
    const struct shapes shapes = random_shapes(seed, true);
    for (size_t i = 0; i < RANDOM_SHAPES; i++)
        printf("%zu %zu\n", shapes.list[i].rows, shapes.list[i].cols);
    return 0;
}
