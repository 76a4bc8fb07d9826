// A first threshold for choose.cuh, which lets few more than k elements pass. Step 25 explains it.
#ifndef THRESHOLD_CUH
#define THRESHOLD_CUH

#include "choose.cuh"

// Threads t, t + TILE and so on hold one column of the tiles. Its maximum is its leader.
static inline __device__ void find_leaders(const struct entry mine[PER_THREAD], float leaders[TILE])
{
    __shared__ float bests[CHOOSERS];
    float best = -INFINITY;
#pragma unroll
    for (unsigned i = 0; i < PER_THREAD; i++)
        best = fmaxf(best, mine[i].value);
    bests[threadIdx.x] = best;
    __syncthreads(); // every thread's best is written before the first of its column reads it
    if (threadIdx.x < TILE) {
#pragma unroll
        for (unsigned i = TILE; i < CHOOSERS; i += TILE)
            best = fmaxf(best, bests[threadIdx.x + i]);
        leaders[threadIdx.x] = best;
    }
}

// A value below which no element can win: a high leader that at least k leaders reach. To save
// time, only MAX_K of them are tried, each by one group. The least of those always qualifies.
static inline __device__ struct entry first_threshold(const struct entry mine[PER_THREAD],
                                                      unsigned k)
{
    __shared__ float leaders[TILE];
    __shared__ unsigned choice; // reach * TILE + column, so that one atomicMin carries both
    find_leaders(mine, leaders);
    if (threadIdx.x == 0)
        choice = UINT32_MAX;
    __syncthreads(); // the leaders are written before they are compared

    if (threadIdx.x / GROUP < MAX_K) { // whole warps, since they shuffle
        const unsigned column = threadIdx.x / GROUP * (TILE / MAX_K), lane = threadIdx.x % GROUP;
        float count = 0; // a float counts comparisons in fewer instructions than an integer
#pragma unroll
        for (unsigned i = 0; i < TILE; i += GROUP)
            count += leaders[i + lane] >= leaders[column] ? 1.0f : 0.0f;
        const unsigned reach = group_sum((unsigned)count);
        if (lane == 0 && reach >= k)
            atomicMin(&choice, reach * TILE + column);
    }
    __syncthreads(); // the choice is made before it is read
    return {leaders[choice % TILE], SIZE_MAX};
}

#endif
