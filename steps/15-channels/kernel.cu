// Step 15: interleaved channels, out[i % channels] += in[i], for 1 to 32 channels.
//
// The baseline does just that, and all its atomics wait for the same few addresses. Here the input
// is read as one long vector, as in step 08, but a thread's stride is a multiple of the channel
// count. Each of its four sums then stays with one channel, and the loop has no % in it.
#include "../shared/launch.cuh"

enum { WARP = 32, IN_FLIGHT = 2 };
enum { BLOCK = 192 }; // with 1, 2, 3, 4, 6 or 8 channels, every thread loads
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ float warp_sum(float value)
{
#pragma unroll
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

static __device__ float4 add(float4 x, float4 y)
{
    return make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
}

// x[i] to x[i + 3], with zeros from x[end] on. `aligned` says that x + i may be read as a float4.
static __device__ float4 load4(const float *x, size_t i, size_t end, bool aligned)
{
    if (aligned && i + 4 <= end)
        return *(const float4 *)(x + i);
    return make_float4(i < end ? x[i] : 0.0f, i + 1 < end ? x[i + 1] : 0.0f,
                       i + 2 < end ? x[i + 2] : 0.0f, i + 3 < end ? x[i + 3] : 0.0f);
}

// Adds up the float4s numbered first, first + step, and so on, keeping x, y, z and w apart.
static __device__ float4 thread_sums(const float *in, size_t n, size_t first, size_t step)
{
    const bool aligned = (uintptr_t)in % sizeof(float4) == 0;
    float4 sums = {};
    for (size_t vector = first; 4 * vector < n; vector += IN_FLIGHT * step) {
        float4 x[IN_FLIGHT];
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++)
            x[k] = load4(in, 4 * (vector + k * step), n, aligned);
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++)
            sums = add(sums, x[k]);
    }
    return sums;
}

// Sums this block's share of `in`, as one of `blocks`, into out[0] to out[channels - 1].
static __device__ void block_sums(const float *in, size_t n, unsigned channels, size_t block,
                                  size_t blocks, float *out)
{
    extern __shared__ float4 slots[]; // one for each thread: the launch gives the size
    const unsigned readers = blockDim.x / channels * channels; // any other threads load nothing
    if (threadIdx.x < readers)
        slots[threadIdx.x] = thread_sums(in, n, block * readers + threadIdx.x, blocks * readers);
    __syncthreads(); // the slots are written before any is read

    // Seen as floats, the slots are interleaved just as the input is. A warp takes each channel.
    const float *floats = (const float *)slots;
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    for (unsigned channel = warp; channel < channels; channel += blockDim.x / WARP) {
        float sum = 0.0f;
        for (unsigned i = lane * channels + channel; i < 4 * readers; i += WARP * channels)
            sum += floats[i];
        sum = warp_sum(sum);
        if (lane == 0)
            out[channel] = sum;
    }
}

// Step 07's ticket, for partial sums that several threads have stored. The whole block calls this.
static __device__ bool finishes_last(unsigned *tickets, unsigned blocks)
{
    __shared__ bool is_last;
    __syncthreads(); // the block's partial sums are stored before thread 0 takes the ticket
    if (threadIdx.x == 0) {
        __threadfence(); // a block that sees our ticket can see our partial sums
        is_last = atomicInc(tickets, blocks - 1) == blocks - 1;
        if (is_last)
            __threadfence(); // our reads of the partial sums come after the last ticket
    }
    __syncthreads(); // after this barrier every thread can read is_last and the partial sums
    return is_last;
}

static __global__ void channel_sums(const float *in, size_t n, unsigned channels, float *partials,
                                    unsigned *tickets, float *out)
{
    block_sums(in, n, channels, blockIdx.x, gridDim.x, partials + blockIdx.x * channels);
    if (finishes_last(tickets, gridDim.x)) // the partial sums are interleaved channels too
        block_sums(partials, gridDim.x * channels, channels, 0, 1, out);
}

// As many blocks as the GPU can run at once, unless n needs fewer. Even n = 0 needs one.
static size_t block_count(struct launch on, size_t n)
{
    const size_t needed = divide_up(n, on.block * 4 * IN_FLIGHT);
    return n == 0 ? 1 : min(needed, resident_blocks(on, channel_sums, on.block));
}

static void launch_sums(struct launch on, const float *in, size_t n, unsigned channels, float *out)
{
    const size_t slot_bytes = on.block * sizeof(float4);
    if (channels > 0)
        channel_sums<<<block_count(on, n), on.block, slot_bytes, on.stream>>>(
            in, n, channels, (float *)on.scratch, (unsigned *)on.state, out);
}

#ifdef THIS_STEP

// The job's columns are the channels.
static void run(const struct job *job)
{
    launch_sums(launch_of(job), (const float *)job->a, job->n, job->cols, (float *)job->out);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(launch_of(job), job->n) * job->cols * sizeof(float);
}

static size_t state_bytes(const struct job *)
{
    return sizeof(unsigned);
}

extern "C" const struct step THIS_STEP = {
    .title = "The sum of each channel",
    .problem = &channels_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_channel_sums_bytes(size_t, size_t)
{
    return REDUCE_STATE_BYTES + MAX_THREADS / BLOCK * sizeof(float[REDUCE_MAX_CHANNELS]);
}

cudaError_t reduce_channel_sums(const float *in, size_t rows, size_t channels, float *out,
                                struct reduce_workspace workspace, cudaStream_t stream)
{
    const size_t n = element_count(rows, channels);
    if (channels > REDUCE_MAX_CHANNELS || !can_map(in, n, out, channels) ||
        !has_room(workspace, reduce_channel_sums_bytes(rows, channels)))
        return cudaErrorInvalidValue;
    launch_sums(launch_in(stream, BLOCK, workspace), in, n, channels, out);
    return cudaGetLastError();
}

#endif
