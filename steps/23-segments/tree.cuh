// A tile of the input, and its whole tree of sums. Any range of the tile is the sum of a few nodes.
#ifndef TREE_CUH
#define TREE_CUH

#include <stdint.h>

enum { BLOCK = 256, LOADS = 4, TILE = 4 * LOADS * BLOCK }; // TILE is a power of four
enum { LINE = 32 };                                        // floats in 128 bytes

// A tile starts on a 128-byte boundary, so this many of its leaves come before `first`.
static inline __device__ unsigned leaves_before(const float *first)
{
    return (uintptr_t)first / sizeof(float) % LINE;
}

static inline __device__ bool is_inside(int i, int end)
{
    return i >= 0 && i < end;
}

// This thread's part of the tile that holds *first. Only `count` elements from there on are read.
static inline __device__ void load_tile(float4 x[LOADS], const float *first, size_t count)
{
    const int end = min(count, (size_t)TILE);
    for (int k = 0; k < LOADS; k++) {
        const int i = 4 * (k * BLOCK + (int)threadIdx.x) - (int)leaves_before(first);
        if (is_inside(i, end) && is_inside(i + 3, end))
            x[k] = __ldcs((const float4 *)(first + i)); // the cache need not keep these
        else
            x[k] = make_float4(is_inside(i, end) ? first[i] : 0.0f,
                               is_inside(i + 1, end) ? first[i + 1] : 0.0f,
                               is_inside(i + 2, end) ? first[i + 2] : 0.0f,
                               is_inside(i + 3, end) ? first[i + 3] : 0.0f);
    }
}

// tree[1] is the root, tree[i] = tree[2 * i] + tree[2 * i + 1], and the leaves start at TILE.
// This fills in node i and its two children, from its four grandchildren.
static inline __device__ void add_four(float *tree, unsigned i, float4 x)
{
    const float2 pairs = make_float2(x.x + x.y, x.z + x.w);
    ((float2 *)tree)[i] = pairs;
    tree[i] = pairs.x + pairs.y;
}

// Writes the lowest three levels, from this thread's part of the tile.
static inline __device__ void start_tree(float *tree, const float4 x[LOADS])
{
    for (unsigned k = 0, i = TILE / 4 + threadIdx.x; k < LOADS; k++, i += BLOCK) {
        ((float4 *)tree)[i] = x[k];
        add_four(tree, i, x[k]);
    }
}

// Every thread calls this, once the lowest three levels are written.
static inline __device__ void finish_tree(float *tree)
{
#pragma unroll
    for (unsigned count = TILE / 16; count > 0; count /= 4) {
        __syncthreads(); // the level below is written
        if (threadIdx.x < count)
            add_four(tree, count + threadIdx.x, ((const float4 *)tree)[count + threadIdx.x]);
    }
    __syncthreads(); // the whole tree is written
}

// The sum of the leaves from `left` up to, but not including, `right`: two nodes per level at most.
static inline __device__ float range_sum(const float *tree, unsigned left, unsigned right)
{
    float sum = 0.0f;
    for (left += TILE, right += TILE; left < right; left = (left + 1) / 2, right /= 2) {
        if (left % 2 == 1)
            sum += tree[left];
        if (right % 2 == 1)
            sum += tree[right - 1];
    }
    return sum;
}

#endif
