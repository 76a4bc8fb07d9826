// Partial results are joined across the threads of a block, and then across blocks.
#ifndef PARTS_CUH
#define PARTS_CUH

#include "attention.cuh"

enum { MAX_HEADS = 8, MAX_LANES = 16 };

// The partial results of N threads, in memory. Neighbouring threads get neighbouring addresses.
template <int N> struct partials {
    float4 low[N], high[N];
    float2 pairs[N];
};

template <int N> static __device__ void put(partials<N> *to, unsigned i, partial p)
{
    to->low[i] = {p.sums[0], p.sums[1], p.sums[2], p.sums[3]};
    to->high[i] = {p.sums[4], p.sums[5], p.sums[6], p.sums[7]};
    to->pairs[i] = {p.pair.max, p.pair.sum};
}

template <int N> static __device__ partial get(const partials<N> *from, unsigned i)
{
    const float4 l = from->low[i], h = from->high[i];
    const float2 pair = from->pairs[i];
    return {{pair.x, pair.y}, {l.x, l.y, l.z, l.w, h.x, h.y, h.z, h.w}};
}

// Joins this thread's element of list[first], list[first + step] and so on. It loads several
// before it uses any, so that their waits overlap.
template <int LOADS, int N>
static __device__ partial join_some(const partials<N> *list, unsigned count, unsigned first,
                                    unsigned step)
{
    partial all = no_keys();
#pragma unroll 1
    for (; first < count; first += LOADS * step) {
        partial batch[LOADS];
#pragma unroll
        for (unsigned k = 0; k < LOADS; k++)
            batch[k] = first + k * step < count ? get(&list[first + k * step], threadIdx.x % N)
                                                : no_keys();
#pragma unroll
        for (unsigned k = 0; k < LOADS; k++)
            all = join(all, batch[k]);
    }
    return all;
}

// Every call of join_list uses this same memory.
template <int N> static __device__ partials<N> *one_per_set(void)
{
    __shared__ partials<N> memory[BLOCK / N];
    return memory;
}

// The first N threads get the join of the whole list. Each set of N threads first joins a share
// of it. Two calls need a barrier between them.
template <int LOADS, int N>
static __device__ partial join_list(const partials<N> *list, unsigned count)
{
    enum { SETS = BLOCK / N };
    partials<N> *const of_set = one_per_set<N>();
    const unsigned set = threadIdx.x / N;
    const partial own = join_some<LOADS>(list, count, set, SETS);
    if (SETS == 1)
        return own;
    put(&of_set[set], threadIdx.x % N, own);
    __syncthreads(); // every set's result is written before any is read
    return join_some<4>(of_set, set == 0 ? SETS : 0, 0, 1);
}

// own[h] is for head h ^ flip. Thread t gets the block's result for head t / LANES, if there is
// one.
template <int LANES, int HEADS>
static __device__ partial block_join(const partial (&own)[HEADS], unsigned flip = 0)
{
    __shared__ partials<HEADS * LANES> of_lanes[BLOCK / LANES];
    __syncthreads(); // any earlier join has finished with the shared memory
#pragma unroll
    for (unsigned h = 0; h < HEADS; h++)
        put(&of_lanes[threadIdx.x / LANES], (h ^ flip) * LANES + threadIdx.x % LANES, own[h]);
    __syncthreads(); // every thread's result is written before any is read
    return join_list<4>(of_lanes, BLOCK / LANES);
}

// Step 07's ticket. Each of `count` blocks passes the result in its first N threads. In the last
// block to do so, the function returns true, and those threads then have the result for them all.
template <int N>
static __device__ bool join_blocks(partial *own, partials<N> *parts, unsigned part, unsigned count,
                                   unsigned *tickets)
{
    if (count == 1)
        return true;
    if (threadIdx.x < N)
        put(&parts[part], threadIdx.x, *own);
    __syncthreads(); // the whole part is written before thread 0 says so
    bool is_last = false;
    if (threadIdx.x == 0) {
        __threadfence(); // a block that sees our ticket can see our part
        is_last = atomicInc(tickets, count - 1) == count - 1; // the last one wraps it to 0
        if (is_last)
            __threadfence(); // our reads of the parts come after the last ticket
    }
    if (!__syncthreads_or(is_last))
        return false;
    *own = join_list<8>(parts, count);
    return true;
}

// Thread t writes its 8 elements of the block's head t / LANES, if the group has that head.
template <int LANES, int HEADS>
static __device__ void write_heads(const attention &a, size_t cache, partial all)
{
    const unsigned first_head = blockIdx.y * HEADS;
    if (threadIdx.x / LANES < min((unsigned)HEADS, a.group - first_head))
        finish(&a.out[(cache * a.group + first_head) * LANES + threadIdx.x], all);
}

// As many as the group has, up to 8, and three times 4 is cheaper than twice 8. But a small input
// with few heads has many parts per cache, and their join takes longer with more heads.
static inline unsigned heads_per_block(struct launch on, attention a)
{
    const size_t heads = (size_t)a.sequences * a.key_heads * a.group, scores = heads * a.capacity;
    if (a.group <= 2 || (4 * heads <= on.sms && scores <= 1 << 17))
        return min(a.group, 2u);
    if (a.group <= 4 || (2 * heads <= on.sms && scores <= 1 << 20))
        return 4;
    return a.group > 8 && a.group <= 12 ? 4 : MAX_HEADS;
}

// A thread with more heads needs more registers.
static constexpr __host__ __device__ unsigned blocks_per_sm(int heads)
{
    return heads == 8 ? 2 : heads == 4 ? 3 : 4;
}

// A block writes up to two parts. Blocks with the most heads need the most room per SM.
static inline size_t bytes_of_parts(size_t sms)
{
    return sms * blocks_per_sm(MAX_HEADS) * 2 * sizeof(partials<MAX_HEADS * MAX_LANES>);
}

#ifdef THIS_STEP
static inline size_t scratch_bytes(const struct job *job)
{
    return bytes_of_parts(job->sms);
}

static inline size_t state_bytes(const struct job *job)
{
    return job->sms * blocks_per_sm(1) * sizeof(unsigned);
}
#endif

#endif
