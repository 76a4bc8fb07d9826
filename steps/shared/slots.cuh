// Step 09's slots: a sum and its ready flag go from block to block in one write, with no fence.
#ifndef SLOTS_CUH
#define SLOTS_CUH

#include "joins.cuh"
#include "launch.cuh"

// Bits 0 to 31 hold a partial sum. Bit 32 is the ready flag, so only an empty slot is 0.
typedef unsigned long long slot;
static const slot READY = 1ull << 32;

// The slot is 0, so an OR stores the value. The result is unused, so the thread does not wait.
static inline __device__ void post(slot *to, float value)
{
    atomicOr(to, READY | __float_as_uint(value));
}

// Waits for the value, and leaves the slot 0 for the next launch.
static inline __device__ float take(slot *from)
{
    slot taken = 0;
    while (taken == 0)
        taken = atomicExch(from, 0);
    return __uint_as_float((unsigned)taken);
}

// Step 09's final sum has two halves. slots[0] counts the blocks that have started, and the slots
// of the blocks follow it.
//
// Call this first. It is true in thread 0 of the block that started last. Use the result only at
// the end, so that the loads do not wait for it.
static inline __device__ bool starts_last(slot *slots)
{
    unsigned number = 0;
    if (threadIdx.x == 0 && gridDim.x > 1)
        number = atomicInc((unsigned *)slots, gridDim.x - 1); // the last one wraps the counter to 0
    return number == gridDim.x - 1;
}

// Thread 0 passes its block's sum. The block that started last adds them all, and writes *out.
static inline __device__ void collect_sum(float sum, bool started_last, slot *slots, float *out)
{
    if (gridDim.x > 1) {
        if (threadIdx.x == 0)
            post(&slots[1 + blockIdx.x], sum);
        if (!__syncthreads_or(started_last)) // also the barrier between two block_sums
            return;
        sum = 0.0f;
        for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
            sum += take(&slots[1 + i]);
        sum = block_sum(sum);
    }
    if (threadIdx.x == 0)
        *out = sum;
}

// Every thread gets its block's place in the order of starting. A block may wait for those with
// lower numbers, since they are already running. The last one wraps the counter to 0.
static inline __device__ unsigned start_number(unsigned *started)
{
    __shared__ unsigned number;
    if (threadIdx.x == 0)
        number = atomicInc(started, gridDim.x - 1);
    __syncthreads(); // the number is written before it is read
    return number;
}

#ifdef THIS_STEP
// The state of a step that launches only as many blocks as the GPU can run at once.
static inline size_t slot_per_block(const struct job *job)
{
    enum { MOST_PER_SM = 32 };
    return (1 + (size_t)job->sms * max(job->forced_blocks_per_sm, (unsigned)MOST_PER_SM)) *
           sizeof(slot);
}
#endif

#endif
