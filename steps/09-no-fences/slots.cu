// Step 09's idea alone: no fences. kernel.cu is the same, tuned.
//
// In step 08 the end of the kernel is a chain: store, fence, ticket, fence, load. The fences are
// there because the partial sum and its ticket are two separate writes. Now the sum and a ready
// flag share one 64-bit slot, which arrives whole or not at all, and one block collects the slots.
//
// The collector waits, and CUDA does not promise to start a block while another waits. So the
// collector is the block that starts last: every other block has started, and none of them waits.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ float warp_sum(float value)
{
#pragma unroll
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static __device__ float block_sum(float value)
{
    __shared__ float warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : 0.0f);
    return value;
}

static __device__ float dot4(float4 x, float4 y)
{
    return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
}

// This thread's share of the products. Neighbouring threads read neighbouring elements.
static __device__ float thread_dot(const float *a, const float *b, size_t n, size_t head)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    const size_t vectors = (n - head) / 4;
    const float4 *a4 = (const float4 *)(a + head), *b4 = (const float4 *)(b + head);

    float sum = 0.0f;
    size_t i = thread;
    for (; i + threads < vectors; i += 2 * threads) // four loads, none of which waits for another
        sum += dot4(a4[i], b4[i]) + dot4(a4[i + threads], b4[i + threads]);
    if (i < vectors)
        sum += dot4(a4[i], b4[i]);
    for (i = thread; i < n - 4 * vectors; i += threads) { // the head, then the tail
        const size_t j = i < head ? i : i + 4 * vectors;
        sum += a[j] * b[j];
    }
    return sum;
}

// Bits 0 to 31 hold a partial sum. Bit 32 is the ready flag, so only an empty slot is 0.
typedef unsigned long long slot;
static const slot READY = 1ull << 32;

// The slot is 0, so an OR stores the value. The result is unused, so the thread does not wait.
static __device__ void post(slot *to, float value)
{
    atomicOr(to, READY | __float_as_uint(value));
}

// Waits for the value, and leaves the slot 0 for the next launch.
static __device__ float take(slot *from)
{
    slot taken = 0;
    while (taken == 0)
        taken = atomicExch(from, 0);
    return __uint_as_float((unsigned)taken);
}

// Every thread of one block calls this.
static __device__ void sum_partials(slot *partials, float *out)
{
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        sum += take(&partials[i]);
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

static __global__ void __launch_bounds__(MAX_BLOCK) // few enough registers for any block
    dot_blocks(const float *a, const float *b, size_t n, size_t head, slot *partials,
               unsigned *started, float *out)
{
    // Take a number at the start. It is not used until the end, so the loads do not wait for it.
    unsigned number = 0;
    if (threadIdx.x == 0)
        number = atomicInc(started, gridDim.x - 1); // the last one wraps the counter to 0

    const float sum = block_sum(thread_dot(a, b, n, head));
    if (threadIdx.x == 0)
        post(&partials[blockIdx.x], sum);
    if (__syncthreads_or(number == gridDim.x - 1)) // also the barrier between two block_sums
        sum_partials(partials, out);
}

// How many floats come before a's first 256-byte boundary. 16 bytes would do for a float4, but
// memory is fastest when a warp's reads start on a round address. If a and b cannot both be
// aligned, the head is all n floats.
static size_t head_length(const float *a, const float *b, size_t n)
{
    const bool same_alignment = ((uintptr_t)a - (uintptr_t)b) % sizeof(float4) == 0;
    return same_alignment ? min(-(uintptr_t)a % 256 / sizeof(float), n) : n;
}

// As many blocks as the GPU can run at once. That depends on the kernel's registers, so ask CUDA.
static size_t resident_blocks(const struct job *job)
{
    int per_sm = job->forced_blocks_per_sm;
    if (per_sm == 0)
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, dot_blocks, job->block, 0);
    return (size_t)job->sms * per_sm;
}

// As many blocks as the GPU can run at once, unless n needs fewer. Even n = 0 needs one.
static size_t block_count(const struct job *job)
{
    const size_t per_block = (size_t)job->block * 8;
    const size_t needed = (job->n + per_block - 1) / per_block;
    return needed == 0 ? 1 : min(needed, resident_blocks(job));
}

static void run(const struct job *job)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    unsigned *started = (unsigned *)job->state;
    slot *partials = (slot *)job->state + 1;
    float *out = (float *)job->out;
    const size_t head = head_length(a, b, job->n);
    dot_blocks<<<block_count(job), job->block>>>(a, b, job->n, head, partials, started, out);
}

static size_t state_bytes(const struct job *job)
{
    return (1 + block_count(job)) * sizeof(slot);
}

extern "C" const struct step THIS_STEP = {
    .title = "No fences, before tuning",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .state_bytes = state_bytes,
};
