// Step 08: 16-byte loads, several in flight.
//
// In step 07 a thread asks for 4 bytes of each vector and waits. Memory is fast only when many
// bytes are requested at once, so now a thread loads two float4s of each vector before it uses any.
// A float4 must start on a 16-byte boundary. The floats before the first float4 (the head) and
// after the last (the tail) are read one at a time.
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

// Every thread of one block calls this.
static __device__ void sum_partials(const float *partials, float *out)
{
    float sum = 0.0f;
    for (size_t i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        sum += partials[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

static __global__ void __launch_bounds__(MAX_BLOCK) // few enough registers for any block
    dot_blocks(const float *a, const float *b, size_t n, size_t head, float *partials,
               unsigned *tickets, float *out)
{
    __shared__ bool is_last;
    const float sum = block_sum(thread_dot(a, b, n, head));
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence(); // a block that sees our ticket can see our partial sum
        is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1; // the last one wraps it to 0
        if (is_last)
            __threadfence(); // our reads of the partial sums come after the last ticket
    }
    __syncthreads(); // after this barrier every thread can read is_last and the partial sums
    if (is_last)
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
    float *partials = (float *)job->scratch, *out = (float *)job->out;
    unsigned *tickets = (unsigned *)job->state;
    const size_t head = head_length(a, b, job->n);
    dot_blocks<<<block_count(job), job->block>>>(a, b, job->n, head, partials, tickets, out);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(job) * sizeof(float);
}

static size_t state_bytes(const struct job *)
{
    return sizeof(unsigned);
}

extern "C" const struct step THIS_STEP = {
    .title = "Vector loads, several in flight",
    .problem = &dot_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .state_bytes = state_bytes,
};
