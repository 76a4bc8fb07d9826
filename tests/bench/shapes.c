// shapes SEED: prints the benchmark's random matrices, as lines of "rows cols".
#include "bench/shapes.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    const struct shapes shapes = random_shapes(strtoull(argv[1], NULL, 10), true);
    for (size_t i = 0; i < RANDOM_SHAPES; i++)
        printf("%zu %zu\n", shapes.list[i].rows, shapes.list[i].cols);
    return 0;
}
