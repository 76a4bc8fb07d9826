// Look-back in groups. Only the last tile of a group posts a prefix, so a block knows which slots
// it needs, and reads them all at once.
#ifndef GROUPS_CUH
#define GROUPS_CUH

#include "../shared/slots.cuh"

// Beside READY, a slot has a flag which says that its tile has looked back.
static const slot DONE = 1ull << 33;

static inline __device__ float wait_for(const volatile slot *from, slot flag)
{
    slot seen = 0;
    while ((seen & flag) == 0)
        seen = *from;
    return __uint_as_float((unsigned)seen);
}

// A group has as many tiles as a block has threads.
static inline __device__ bool ends_group(unsigned tile)
{
    return tile % blockDim.x == blockDim.x - 1 || tile == gridDim.x - 1;
}

// There is a thread for each earlier tile of the group, and one for the prefix before the group.
static inline __device__ bool has_slot(unsigned tile)
{
    return threadIdx.x < min(tile % blockDim.x + 1, tile);
}

static inline __device__ void post_total(slot *slots, unsigned tile, float total)
{
    if (threadIdx.x == 0 && !ends_group(tile))
        post(&slots[tile], total);
}

// Every thread gets the sum of what comes before the tile, going back `reach` slots at most.
static inline __device__ float look_back(const slot *slots, unsigned tile, size_t reach = MAX_BLOCK)
{
    const bool is_needed = has_slot(tile) && threadIdx.x < reach;
    return row_sum(is_needed ? wait_for(&slots[tile - 1 - threadIdx.x], READY) : 0.0f);
}

static inline __device__ void post_done(slot *slots, unsigned tile, float prefix)
{
    if (threadIdx.x == 0 && tile != gridDim.x - 1)
        atomicOr(&slots[tile], ends_group(tile) ? DONE | READY | __float_as_uint(prefix) : DONE);
}

// The last tile of a group leaves the group's slots 0 for the next launch.
static inline __device__ void clear_slots(slot *slots, unsigned tile)
{
    if (has_slot(tile))
        wait_for(&slots[tile - 1 - threadIdx.x], DONE);
    __syncthreads(); // every tile of the group has looked back
    if (has_slot(tile))
        atomicAnd(&slots[tile - 1 - threadIdx.x], 0);
}

#endif
