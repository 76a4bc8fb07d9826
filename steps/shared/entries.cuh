// Step 11's rule for the larger of two elements, which top-k follows too.
#ifndef ENTRIES_CUH
#define ENTRIES_CUH

#include <math.h>
#include <stdint.h>

struct entry {
    float value;
    size_t index;
};

// It loses to every element but NaN, even to minus infinity, which has a lower index.
static inline __device__ struct entry no_entry(void)
{
    return {-INFINITY, SIZE_MAX};
}

// Ties go to the lower index, and NaN beats nothing. With | and &, there is no branch.
static inline __device__ bool beats(struct entry x, struct entry y)
{
    return (x.value > y.value) | ((x.value == y.value) & (x.index < y.index));
}

#endif
