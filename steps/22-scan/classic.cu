// Step 22, the idea alone: decoupled look-back, after Merrill and Garland (2016).
//
// A block posts its tile's total as soon as it has it. One thread then goes back through the
// earlier tiles' slots, adding up their totals, until it finds a prefix: the sum of everything up
// to the end of some tile. It posts its own prefix in turn, so that later tiles can stop there.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "../shared/slots.cuh"

enum { PER_THREAD = 4 };

// Bits 0 to 31 of a slot hold a sum, and a flag above them says which sum it is.
static const slot TOTAL = 1ull << 32, PREFIX = 1ull << 33;

// One thread calls this. It returns the sum of everything before the tile.
static __device__ float look_back(slot *slots, unsigned tile, float total)
{
    atomicExch(&slots[tile], TOTAL | __float_as_uint(total));
    float before = 0.0f;
    for (unsigned i = tile; i > 0; i--) {
        slot seen = 0;
        while (seen == 0)
            seen = *(volatile slot *)&slots[i - 1];
        before += __uint_as_float((unsigned)seen);
        if (seen & PREFIX)
            break;
    }
    atomicExch(&slots[tile], PREFIX | __float_as_uint(before + total));
    return before;
}

static __global__ void scan_tiles(const float *in, size_t n, float *out, unsigned *started,
                                  slot *slots)
{
    __shared__ float tiles_before;

    // Tiles go to blocks in the order that they start, so every earlier tile is already running.
    const unsigned tile = start_number(started);
    const size_t first = ((size_t)tile * blockDim.x + threadIdx.x) * PER_THREAD;
    float sums[PER_THREAD], sum = 0.0f;
    for (unsigned k = 0; k < PER_THREAD; k++) {
        sum += first + k < n ? in[first + k] : 0.0f;
        sums[k] = sum;
    }
    const float before = sum_before(sum);
    if (threadIdx.x == blockDim.x - 1) // the thread that knows the tile's total
        tiles_before = look_back(slots, tile, before + sum);
    __syncthreads(); // every thread can read tiles_before

    for (unsigned k = 0; k < PER_THREAD; k++)
        if (first + k < n)
            out[first + k] = tiles_before + (before + sums[k]);
}

// The counter, and then a slot for each tile.
static size_t slot_bytes(size_t tiles)
{
    return (1 + tiles) * sizeof(slot);
}

static void launch_scan(struct launch on, const float *in, size_t n, float *out)
{
    const size_t tiles = divide_up(n, on.block * PER_THREAD);
    slot *const slots = (slot *)on.scratch;
    cudaMemsetAsync(slots, 0, slot_bytes(tiles), on.stream);
    if (n > 0)
        scan_tiles<<<tiles, on.block, 0, on.stream>>>(in, n, out, (unsigned *)slots, slots + 1);
}

static void run(const struct job *job)
{
    launch_scan(launch_of(job), (const float *)job->a, job->n, (float *)job->out);
}

static size_t scratch_bytes(const struct job *job)
{
    return slot_bytes(divide_up(job->n, job->block * PER_THREAD));
}

extern "C" const struct step THIS_STEP = {
    .title = "Decoupled look-back, with one thread looking",
    .problem = &scan_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .bits_may_vary = true,
};
