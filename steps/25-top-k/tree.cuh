// The whole tree of maxima, for the files that come down it in one launch.
#ifndef TOP_K_TREE_CUH
#define TOP_K_TREE_CUH

#include "../shared/choose.cuh"
#include "../shared/launch.cuh"

enum { MAX_LEVELS = 8 }; // more than enough. With fewer, nvcc copies the tree to the stack

// Level 0 is the input, and each level above holds the maxima of the tiles of the one below.
struct tree {
    const float *values[MAX_LEVELS];
    size_t length[MAX_LEVELS];
    unsigned top; // this level has at most MAX_K tiles
};

// The levels above the input are whole tiles, so that each is aligned.
static inline size_t maxima_bytes(size_t n)
{
    return n > 1
               ? divide_up(n, TILE * TILE) * sizeof(float[TILE]) + maxima_bytes(divide_up(n, TILE))
               : 0;
}

#endif
