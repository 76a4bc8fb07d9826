// Step 24: a histogram of bytes. Read shared.cu first: it has the idea alone.
//
// The last trick saves clearing the output. The blocks add their counts to totals in the state, and
// whichever adds last to a total moves it to the output.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "../shared/vectors.cuh"

enum { BINS = 256 };

// Each bin has a row of WARP counters, one per lane and so one per bank. The same lane of every
// other warp uses this counter too, so the addition must be atomic.
static __device__ void count_byte(unsigned *counts, unsigned byte)
{
    atomicAdd(&counts[byte * WARP + threadIdx.x % WARP], 1);
}

static __device__ void count_16_bytes(unsigned *counts, uint4 x)
{
#pragma unroll
    for (unsigned shift = 0; shift < 32; shift += 8) {
        count_byte(counts, x.x >> shift & 0xff);
        count_byte(counts, x.y >> shift & 0xff);
        count_byte(counts, x.z >> shift & 0xff);
        count_byte(counts, x.w >> shift & 0xff);
    }
}

// Neighbouring threads sum neighbouring rows. Each starts at another place, to use other banks.
static __device__ unsigned sum_row(const unsigned *row)
{
    unsigned sum = 0;
#pragma unroll
    for (unsigned i = 0; i < WARP / 4; i++) {
        const uint4 x = ((const uint4 *)row)[(threadIdx.x + i) % (WARP / 4)];
        sum += x.x + x.y + x.z + x.w;
    }
    return sum;
}

// Bits 0 to 39 hold a bin's count so far. The bits above hold how many blocks have added to it.
typedef unsigned long long slot;
static const slot ONE_BLOCK = 1ull << 40;

// Atomics on neighbouring addresses wait for each other, so the slots lie in groups, far apart.
enum { GROUP = 8, GROUP_STRIDE = 128 };

// The block that adds last learns the total. It writes that, and leaves the slot 0.
static __device__ void add_to_total(slot *totals, unsigned bin, unsigned count, uint64_t *out)
{
    slot *total = &totals[bin / GROUP * GROUP_STRIDE + bin % GROUP];
    const slot now = atomicAdd(total, ONE_BLOCK + count) + ONE_BLOCK + count;
    if (now / ONE_BLOCK == gridDim.x) {
        out[bin] = now % ONE_BLOCK;
        atomicExch(total, 0); // no other block will touch it again
    }
}

static __global__ void __launch_bounds__(MAX_BLOCK)
    histogram(const unsigned char *a, size_t n, size_t head, slot *totals, uint64_t *out)
{
    __shared__ __align__(16) unsigned counts[BINS * WARP];
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    const size_t vectors = (n - head) / 16;
    const uint4 *a16 = (const uint4 *)(a + head);

    uint4 next = {}; // each load starts early, and is under way during the work before it
    if (thread < vectors)
        next = a16[thread];
    for (unsigned i = threadIdx.x; i < BINS * WARP / 4; i += blockDim.x)
        ((uint4 *)counts)[i] = make_uint4(0, 0, 0, 0);
    __syncthreads(); // the counters are zero before any is added to

    for (size_t i = thread; i < vectors; i += threads) {
        const uint4 x = next;
        if (i + threads < vectors)
            next = a16[i + threads];
        count_16_bytes(counts, x);
    }
    for (size_t i = thread; i < n - 16 * vectors; i += threads) // the head, then the tail
        count_byte(counts, a[i < head ? i : i + 16 * vectors]);
    __syncthreads(); // every byte is counted before the counters are read

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        add_to_total(totals, bin, sum_row(&counts[bin * WARP]), out);
}

// As many blocks as the GPU can run at once, unless n needs fewer. There is always one per 2^31
// bytes, so that no 32-bit counter overflows.
static size_t block_count(struct launch on, size_t n)
{
    const size_t needed = divide_up(n, on.block * 16);
    return max(min(needed, resident_blocks(on, histogram, on.block)), (n >> 31) + 1);
}

static void launch_histogram(struct launch on, const unsigned char *a, size_t n, uint64_t *out)
{
    if (n <= (size_t)on.sms * MAX_BLOCK * 8) // smaller blocks spread a short input over more SMs
        on.block = min(on.block, MAX_BLOCK / 2u);
    histogram<<<block_count(on, n), on.block, 0, on.stream>>>(a, n, head_length(a, n, 256),
                                                              (slot *)on.state, out);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_histogram(launch_of(job), (const unsigned char *)job->a, job->n, (uint64_t *)job->out);
}

static size_t state_bytes(const struct job *)
{
    return BINS / GROUP * GROUP_STRIDE * sizeof(slot);
}

extern "C" const struct step THIS_STEP = {
    .title = "A histogram with private counters",
    .problem = &histogram_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_histogram_bytes(size_t)
{
    return REDUCE_STATE_BYTES;
}

cudaError_t reduce_histogram(const unsigned char *in, size_t n, uint64_t *counts,
                             struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(in, n, counts, BINS) || !has_room(workspace, reduce_histogram_bytes(n)))
        return cudaErrorInvalidValue;
    launch_histogram(launch_in(stream, MAX_BLOCK, workspace), in, n, counts);
    return cudaGetLastError();
}

#endif
