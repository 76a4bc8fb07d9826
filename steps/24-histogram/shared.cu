// Step 24's idea: the textbook histogram, with one set of counters per block in shared memory.
//
// The blocks no longer wait for each other, except once at the end. Each load brings 16 bytes.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "../shared/vectors.cuh"

enum { BINS = 256 };

static __device__ void count_byte(unsigned *counts, unsigned byte)
{
    atomicAdd(&counts[byte], 1);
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

static __global__ void __launch_bounds__(MAX_BLOCK)
    histogram(const unsigned char *a, size_t n, size_t head, uint64_t *out)
{
    __shared__ unsigned counts[BINS];
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    const size_t vectors = (n - head) / 16;
    const uint4 *a16 = (const uint4 *)(a + head);

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        counts[bin] = 0;
    __syncthreads(); // the counters are zero before any is added to

    for (size_t i = thread; i < vectors; i += threads)
        count_16_bytes(counts, a16[i]);
    for (size_t i = thread; i < n - 16 * vectors; i += threads) // the head, then the tail
        count_byte(counts, a[i < head ? i : i + 16 * vectors]);
    __syncthreads(); // every byte is counted before the counters are read

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd((unsigned long long *)&out[bin], (unsigned long long)counts[bin]);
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
    .title = "A histogram with one set of counters per block",
    .problem = &histogram_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
};
