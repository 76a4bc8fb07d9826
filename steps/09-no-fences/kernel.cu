// Step 09: no fences, and then tuned. Read slots.cu first: it has the idea alone.
//
// Each block posts its sum and a ready flag in one 64-bit slot, and the block that started last
// collects the slots. Three things are added here, for speed only: a short input gets one block,
// the block size follows n, and a is read as float4s even when b cannot be aligned with it.
#include "../shared/launch.cuh"

#include <math.h>

enum { MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

enum { ONE_BLOCK_LOADS = 4 }; // float4s of each vector per thread, when one block does it all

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

// Floats 4 * i to 4 * i + 3. Only a pointer on a 16-byte boundary can read them with one load.
template <bool ALIGNED> static __device__ float4 load4(const float *x, size_t i)
{
    return ALIGNED ? ((const float4 *)x)[i]
                   : make_float4(x[4 * i], x[4 * i + 1], x[4 * i + 2], x[4 * i + 3]);
}

// This thread's share of the products. Neighbouring threads read neighbouring elements.
template <bool B_ALIGNED>
static __device__ float thread_dot(const float *a, const float *b, size_t n, size_t head)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    const size_t vectors = (n - head) / 4;
    const float4 *a4 = (const float4 *)(a + head);

    float sum = 0.0f;
    size_t i = thread;
    for (; i + threads < vectors; i += 2 * threads) // none of these loads waits for another
        sum += dot4(a4[i], load4<B_ALIGNED>(b + head, i)) +
               dot4(a4[i + threads], load4<B_ALIGNED>(b + head, i + threads));
    if (i < vectors)
        sum += dot4(a4[i], load4<B_ALIGNED>(b + head, i));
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

template <bool B_ALIGNED>
static __global__ void __launch_bounds__(MAX_BLOCK) // few enough registers for any block
    dot_blocks(const float *a, const float *b, size_t n, size_t head, slot *partials,
               unsigned *started, float *out)
{
    // Take a number at the start. It is not used until the end, so the loads do not wait for it.
    unsigned number = 0;
    if (threadIdx.x == 0)
        number = atomicInc(started, gridDim.x - 1); // the last one wraps the counter to 0

    const float sum = block_sum(thread_dot<B_ALIGNED>(a, b, n, head));
    if (threadIdx.x == 0)
        post(&partials[blockIdx.x], sum);
    if (__syncthreads_or(number == gridDim.x - 1)) // also the barrier between two block_sums
        sum_partials(partials, out);
}

// A short input, on 16-byte boundaries. One block loads all of it at once, and collects nothing.
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    dot_one_block(const float *a, const float *b, unsigned n, float *out)
{
    const unsigned vectors = n / 4, tail = 4 * vectors + threadIdx.x;
    const float tail_a = tail < n ? a[tail] : 0.0f, tail_b = tail < n ? b[tail] : 0.0f;
    float4 x[ONE_BLOCK_LOADS] = {}, y[ONE_BLOCK_LOADS] = {};
    for (unsigned k = 0, i = threadIdx.x; k < ONE_BLOCK_LOADS; k++, i += blockDim.x)
        if (i < vectors) {
            x[k] = load4<true>(a, i);
            y[k] = load4<true>(b, i);
        }
    float sum = tail_a * tail_b;
    for (unsigned k = 0; k < ONE_BLOCK_LOADS; k++)
        sum += dot4(x[k], y[k]);
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

// At least that many threads, in whole warps, but no more than on.block.
static unsigned block_of(struct launch on, double threads)
{
    return min(WARP * max((unsigned)ceil(threads / WARP), 1u), on.block);
}

// Blocks of sqrt(n) threads spread the work over the SMs, and still make few slots to collect.
static unsigned block_size(struct launch on, size_t n)
{
    return block_of(on, sqrt((double)n));
}

// As many blocks as the GPU can run at once, unless n needs fewer. Even n = 0 needs one.
template <bool B_ALIGNED> static size_t block_count(struct launch on, size_t n)
{
    const size_t block = block_size(on, n), needed = divide_up(n, 4 * block);
    return needed == 0 ? 1 : min(needed, resident_blocks(on, dot_blocks<B_ALIGNED>, block));
}

template <bool B_ALIGNED>
static void launch_blocks(struct launch on, const float *a, const float *b, size_t n, float *out)
{
    unsigned *started = (unsigned *)on.state;
    slot *partials = (slot *)on.state + 1;
    // The floats before a's first 256-byte boundary: memory is fastest from a round address.
    const size_t head = min(-(uintptr_t)a % 256 / sizeof(float), n);
    dot_blocks<B_ALIGNED><<<block_count<B_ALIGNED>(on, n), block_size(on, n), 0, on.stream>>>(
        a, b, n, head, partials, started, out);
}

static void launch_dot(struct launch on, const float *a, const float *b, size_t n, float *out)
{
    const size_t a_past = (uintptr_t)a % sizeof(float4), b_past = (uintptr_t)b % sizeof(float4);
    const size_t threads = divide_up(n, 4 * ONE_BLOCK_LOADS);
    if (a_past == 0 && b_past == 0 && threads <= on.block)
        dot_one_block<<<1, block_of(on, threads), 0, on.stream>>>(a, b, n, out);
    else if (a_past == b_past)
        launch_blocks<true>(on, a, b, n, out);
    else
        launch_blocks<false>(on, a, b, n, out);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_dot(launch_of(job), (const float *)job->a, (const float *)job->b, job->n,
               (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    const struct launch on = launch_of(job);
    return (1 + max(block_count<true>(on, job->n), block_count<false>(on, job->n))) * sizeof(slot);
}

extern "C" const struct step THIS_STEP = {
    .title = "No fences",
    .problem = &dot_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_dot_bytes(size_t)
{
    return REDUCE_STATE_BYTES;
}

cudaError_t reduce_dot(const float *a, const float *b, size_t n, float *out,
                       struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(a, n, out, 1) || !can_map(b, n, out, 1) ||
        !has_room(workspace, reduce_dot_bytes(n)))
        return cudaErrorInvalidValue;
    launch_dot(launch_in(stream, MAX_BLOCK, workspace), a, b, n, out);
    return cudaGetLastError();
}

#endif
