// Step 24, first trick: each lane of a warp has a private column of counters.
//
// No two lanes then want the same counter or the same bank, whatever the data are.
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

static __global__ void __launch_bounds__(MAX_BLOCK)
    histogram(const unsigned char *a, size_t n, size_t head, uint64_t *out)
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
        atomicAdd((unsigned long long *)&out[bin],
                  (unsigned long long)sum_row(&counts[bin * WARP]));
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
    cudaMemsetAsync(out, 0, BINS * sizeof *out, on.stream);
    histogram<<<block_count(on, n), on.block, 0, on.stream>>>(a, n, head_length(a, n, 256), out);
}

static void run(const struct job *job)
{
    launch_histogram(launch_of(job), (const unsigned char *)job->a, job->n, (uint64_t *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "A histogram with a column of counters per lane",
    .problem = &histogram_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};
