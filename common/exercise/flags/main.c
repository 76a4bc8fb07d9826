// Prints the flags of an exercise, one per line. Every script reads them from what this prints.
//
// It is compiled with the exercise.c included before it, so that only the flags are linked.
#include "exercise/exercise.h"

int main(void)
{
    if (exercise.core)
        puts("core");
    if (exercise.optional)
        puts("optional");
    if (exercise.all_or_nothing)
        puts("all_or_nothing");
    if (exercise.floor_share > 0)
        puts("floor_share");
    return 0;
}
