// A large tile in registers: 32 floats per thread, loaded and stored as float4s.
#ifndef TILES_CUH
#define TILES_CUH

#include "../shared/joins.cuh"

#include <stdint.h>

enum { LOADS = 8, PER_THREAD = 4 * LOADS }; // float4s and floats
enum { PER_LOAD = 4 * WARP, PER_WARP = PER_THREAD * WARP };

// x[i] to x[i + 3], one at a time, with zeros from x[end] on.
static inline __device__ float4 load4(const float *x, unsigned i, unsigned end)
{
    return make_float4(i < end ? x[i] : 0.0f, i + 1 < end ? x[i + 1] : 0.0f,
                       i + 2 < end ? x[i + 2] : 0.0f, i + 3 < end ? x[i + 3] : 0.0f);
}

// The reverse: nothing is stored from x[end] on.
static inline __device__ void store4(float *x, unsigned i, unsigned end, float4 four)
{
    const float values[4] = {four.x, four.y, four.z, four.w};
    for (unsigned k = 0; k < 4; k++)
        if (i + k < end)
            x[i + k] = values[k];
}

// Where in the tile this thread's float4 number k starts. A warp's elements lie together.
static inline __device__ unsigned first_element(unsigned k)
{
    return threadIdx.x / WARP * PER_WARP + k * PER_LOAD + threadIdx.x % WARP * 4;
}

// Whether this warp can use float4s, in a tile that has `end` elements.
static inline __device__ bool has_float4s(const float *tile, unsigned end)
{
    const unsigned warp = threadIdx.x / WARP;
    return (uintptr_t)tile % sizeof(float4) == 0 && (warp + 1) * PER_WARP <= end;
}

static inline __device__ void load_tile(float4 x[LOADS], const float *tile, unsigned end)
{
    if (has_float4s(tile, end))
        for (unsigned k = 0; k < LOADS; k++)
            x[k] = *(const float4 *)(tile + first_element(k));
    else
        for (unsigned k = 0; k < LOADS; k++)
            x[k] = load4(tile, first_element(k), end);
}

// __stcs tells the cache that we will not read the values again.
static inline __device__ void store_tile(const float4 x[LOADS], float *tile, unsigned end)
{
    if (has_float4s(tile, end))
        for (unsigned k = 0; k < LOADS; k++)
            __stcs((float4 *)(tile + first_element(k)), x[k]);
    else
        for (unsigned k = 0; k < LOADS; k++)
            store4(tile, first_element(k), end, x[k]);
}

#endif
