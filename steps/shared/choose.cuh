// One block chooses the best k of MAX_K tiles, by counting. Step 25 explains it.
#ifndef CHOOSE_CUH
#define CHOOSE_CUH

#include "entries.cuh"
#include "joins.cuh"

enum {
    MAX_K = 64,
    TILE = 128,
    GROUP = 8,                           // neighbouring threads that share a small job
    CHOOSERS = TILE * GROUP,             // the threads of the block that chooses
    PER_THREAD = MAX_K * TILE / CHOOSERS // they hold MAX_K tiles between them
};

// This thread's elements of the tiles that `tiles` names, or NaN past the end. An empty place names
// a tile past any end. Each tile is rotated by its place, so that periodic peaks get different
// threads.
static inline __device__ void load_tiles(struct entry mine[PER_THREAD], const float *x, size_t n,
                                         const struct entry tiles[MAX_K])
{
#pragma unroll
    for (unsigned i = 0; i < PER_THREAD; i++) {
        const unsigned place = i * GROUP + threadIdx.x / TILE;
        const size_t index = tiles[place].index * TILE + (threadIdx.x + place) % TILE;
        mine[i] = {index < n ? __ldg(&x[index]) : NAN, index};
    }
}

// Each thread of a group gets the group's sum.
static inline __device__ unsigned group_sum(unsigned count)
{
    for (unsigned stride = GROUP / 2; stride > 0; stride /= 2)
        count += __shfl_xor_sync(ALL_LANES, count, stride);
    return count;
}

// Puts the best of the list in `winners`, best first, and marks any places after them as empty.
// Each entry gets a group, which counts the entries that beat it. That count is its place.
static inline __device__ void sort_list(const struct entry list[TILE], unsigned length,
                                        struct entry winners[MAX_K])
{
    const unsigned entry = threadIdx.x / GROUP, lane = threadIdx.x % GROUP;
    struct entry mine = no_entry();
    unsigned better = 0;
    if (entry < length) {
        mine = list[entry];
#pragma unroll 4
        for (unsigned i = lane; i < length; i += GROUP)
            better += beats(list[i], mine);
    }
    better = group_sum(better);
    const unsigned place = entry < length ? better : entry;
    if (lane == 0 && place < MAX_K)
        winners[place] = mine;
}

// Puts the block's k best elements in the first k places of `winners`. They all beat `threshold`.
static inline __device__ void choose(const struct entry mine[PER_THREAD], unsigned k,
                                     struct entry threshold, struct entry winners[MAX_K])
{
    __shared__ struct entry list[TILE];
    __shared__ unsigned tickets; // drawn in all rounds so far, one by each element that passed
    if (threadIdx.x == 0)
        tickets = 0;
    __syncthreads(); // the counter is 0 before a ticket is drawn

    for (unsigned earlier = 0;;) {
#pragma unroll
        for (unsigned i = 0; i < PER_THREAD; i++)
            if (beats(mine[i], threshold)) {
                const unsigned at = atomicInc(&tickets, INT32_MAX) - earlier;
                if (at < TILE)
                    list[at] = mine[i];
            }
        __syncthreads(); // the list is written before it is sorted
        const unsigned passed = tickets - earlier;
        sort_list(list, min(passed, (unsigned)TILE), winners);
        __syncthreads(); // the winners are written before they are read
        if (passed <= TILE)
            return;

        // Some did not fit. Try again, with a threshold just below the kth best of those that did.
        threshold = {winners[k - 1].value, winners[k - 1].index + 1};
        earlier += passed;
    }
}

#endif
