// How a vector is cut into tiles, and how the cache fetches them before their blocks ask.
#ifndef AHEAD_CUH
#define AHEAD_CUH

#include "../shared/prefetch.cuh"
#include "../shared/slots.cuh"
#include "tiles.cuh"

// Each thread asks for 128 bytes of the tile.
static inline __device__ void prefetch_tile(const float *in, size_t n, size_t tile)
{
    const size_t i = (tile * blockDim.x + threadIdx.x) * PER_THREAD;
    if (i < n)
        prefetch(in + i);
}

// Small tiles spread a short vector over the SMs, and large ones leave fewer slots to read.
static inline unsigned block_size(struct launch on, size_t n)
{
    size_t block = 2 * WARP;
    while (32 * block * block < n)
        block *= 2;
    return min(block, (size_t)on.block);
}

// A sixth of the cache. Much further, and a tile may have left the cache before it is used.
static inline unsigned tiles_ahead(unsigned block)
{
    int device = 0, cache_bytes = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, device);
    return cache_bytes / 6 / (block * sizeof(float4[LOADS])) + 1;
}

// The counter, and then a slot for each tile.
static inline size_t slot_bytes(struct launch on, size_t n)
{
    return (1 + divide_up(n, block_size(on, n) * PER_THREAD)) * sizeof(slot);
}

#endif
