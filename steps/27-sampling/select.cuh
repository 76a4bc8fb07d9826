// Step 25's threshold and its sort by counting, for keys, and for a block of any power of two.
#ifndef SELECT_CUH
#define SELECT_CUH

#include "keys.cuh"

enum {
    LIST = 256, // the keys that can be sorted at once
    BATCH = 4,  // the loads that a thread starts together
    TILE = 64
};

// What a block chooses from: x[0] to x[n - 1], or only the `count` elements of some tiles.
template <class T> struct field {
    const T *x;
    unsigned n;
    bool nan_wins;
    unsigned count;
    const key *tiles; // or NULL for all
};

// Where element i of the field is in x. An empty place among the tiles gives an index past n.
template <class T> static __device__ unsigned index_in(field<T> f, unsigned i)
{
    if (i >= f.count)
        return f.n;
    return f.tiles == NULL ? i : column_of(f.tiles[i / TILE]) * TILE + i % TILE;
}

template <class T> static __device__ void load_batch(float x[BATCH], field<T> f, unsigned first)
{
#pragma unroll
    for (unsigned i = 0; i < BATCH; i++) {
        const unsigned index = index_in(f, first + i * blockDim.x);
        x[i] = index < f.n ? (float)f.x[index] : -INFINITY;
    }
}

// How many neighbouring threads can work together, if the block has that many jobs.
static inline __device__ unsigned lanes_for(unsigned jobs)
{
    unsigned lanes = 1;
    while (lanes < WARP && 2 * lanes * jobs <= blockDim.x)
        lanes *= 2;
    return lanes;
}

// Each thread of a group gets the number of keys in the list that beat the group's key.
static inline __device__ unsigned place_of(key mine, const key list[], unsigned length,
                                           unsigned lanes)
{
    unsigned better = 0;
#pragma unroll 8
    for (unsigned i = threadIdx.x & (lanes - 1); i < length; i += lanes)
        better += list[i] > mine;
    for (unsigned stride = 1; stride < lanes; stride *= 2)
        better += __shfl_xor_sync(ALL_LANES, better, stride);
    return better;
}

// A key that at least k tokens reach, or NO_KEY. The best key of a group of threads is its leader.
// There are about 2k groups, and the threshold is the kth best leader.
template <class T> static __device__ key first_threshold(field<T> f, unsigned k)
{
    __shared__ key leaders[LIST], threshold;
    key best = NO_KEY;
    for (unsigned first = threadIdx.x; first < f.count; first += BATCH * blockDim.x) {
        float x[BATCH];
        load_batch(x, f, first);
#pragma unroll
        for (unsigned i = 0; i < BATCH; i++) {
            const unsigned index = index_in(f, first + i * blockDim.x);
            if (index < f.n)
                best = max(best, key_of(x[i], index, f.nan_wins));
        }
    }
    const unsigned lanes = lanes_for(2 * k);
    const bool is_first = threadIdx.x % lanes == 0;
    best = best_of_group(best, lanes);
    if (is_first)
        leaders[threadIdx.x / lanes] = best;
    if (threadIdx.x == 0)
        threshold = NO_KEY;
    __syncthreads(); // the leaders are written before they are compared

    if (place_of(best, leaders, blockDim.x / lanes, lanes) == k - 1 && is_first && best != NO_KEY)
        threshold = best;
    __syncthreads(); // the threshold is written before it is read
    return threshold;
}

// Puts the k best of the list in `winners`, best first. If there are fewer, the rest are NO_KEY.
static inline __device__ void sort_list(const key list[], unsigned length, unsigned k,
                                        key winners[])
{
    const unsigned entries = max(length, k), lanes = lanes_for(entries);
    for (unsigned t = threadIdx.x; t / WARP * WARP < entries * lanes; t += blockDim.x) {
        const unsigned entry = t / lanes; // whole warps come here, since they shuffle
        const key mine = entry < length ? list[entry] : NO_KEY;
        const unsigned better = place_of(mine, list, length, lanes);
        const unsigned place = entry < length ? better : entry;
        if (t % lanes == 0 && place < k)
            winners[place] = mine;
    }
}

// Puts the field's k best keys in `winners`, best first. None of them is below `threshold`.
template <class T>
static __device__ void choose(field<T> f, unsigned k, key threshold, key winners[])
{
    __shared__ key list[LIST];
    __shared__ unsigned tickets; // drawn in all rounds so far, one by each key that passed
    if (threadIdx.x == 0)
        tickets = 0;
    __syncthreads(); // the counter is 0 before a ticket is drawn

    for (unsigned earlier = 0;;) {
        for (unsigned first = threadIdx.x; first < f.count; first += BATCH * blockDim.x) {
            float x[BATCH];
            load_batch(x, f, first);
#pragma unroll
            for (unsigned i = 0; i < BATCH; i++) {
                if (x[i] < logit_of(threshold)) // most logits stop here, and need no key
                    continue;
                const unsigned index = index_in(f, first + i * blockDim.x);
                const key mine = key_of(x[i], index, f.nan_wins);
                if (index < f.n && mine >= threshold && mine != NO_KEY) {
                    const unsigned at = atomicAdd(&tickets, 1) - earlier;
                    if (at < LIST)
                        list[at] = mine;
                }
            }
        }
        __syncthreads(); // the list is written before it is sorted
        const unsigned passed = tickets - earlier;
        sort_list(list, min(passed, (unsigned)LIST), k, winners);
        __syncthreads(); // the winners are written before they are read
        if (passed <= LIST)
            return;

        // Some did not fit. Try again, with the kth best of those that did as the threshold.
        threshold = winners[k - 1];
        earlier += passed;
    }
}

// The k best of x[0] to x[n - 1].
template <class T>
static __device__ void choose_from_all(const T *x, unsigned n, bool nan_wins, unsigned k,
                                       key winners[])
{
    const field<T> all = {x, n, nan_wins, n, NULL};
    choose(all, k, first_threshold(all, k), winners);
}

#endif
