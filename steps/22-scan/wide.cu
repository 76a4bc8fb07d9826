// Step 22, first trick: tiles that are eight times as large, so that there are fewer slots to read.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "../shared/slots.cuh"
#include "tiles.cuh"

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

static __device__ float4 add(float4 x, float value)
{
    return make_float4(x.x + value, x.y + value, x.z + value, x.w + value);
}

// Scans each float4 by itself. Every thread gets the tile's total, and that of the earlier warps.
static __device__ float total_of(float4 x[LOADS], float *warps_before)
{
    __shared__ float warp_totals[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    float sum = 0.0f;
    for (unsigned k = 0; k < LOADS; k++) {
        x[k].y += x[k].x;
        x[k].z += x[k].y;
        x[k].w += x[k].z;
        sum += x[k].w;
    }
    sum = warp_sum(sum);
    if (lane == 0)
        warp_totals[warp] = sum;
    __syncthreads(); // every warp's total is written before any is read
    *warps_before = warp_sum(lane < warp ? warp_totals[lane] : 0.0f);
    return warp_sum(lane < blockDim.x / WARP ? warp_totals[lane] : 0.0f);
}

// Adds to each float4 what comes before it in its warp's part, starting from `carry`.
static __device__ void scan_warp(float4 x[LOADS], float carry)
{
#pragma unroll
    for (unsigned k = 0; k < LOADS; k++) {
        const float lanes = carry + warp_scan(x[k].w);
        const float lanes_before = __shfl_up_sync(ALL_LANES, lanes, 1);
        x[k] = add(x[k], threadIdx.x % WARP > 0 ? lanes_before : carry);
        carry = __shfl_sync(ALL_LANES, lanes, WARP - 1);
    }
}

static __global__ void __launch_bounds__(MAX_BLOCK, 1) // few enough registers for any block
    scan_tiles(const float *in, size_t n, float *out, unsigned *started, slot *slots)
{
    __shared__ float tiles_before;

    // Tiles go to blocks in the order that they start, so every earlier tile is already running.
    const unsigned tile = start_number(started);
    const size_t size = blockDim.x * PER_THREAD, start = tile * size;
    float4 x[LOADS];
    load_tile(x, in + start, min(n - start, size));
    float warps_before;
    const float total = total_of(x, &warps_before);
    if (threadIdx.x == 0)
        tiles_before = look_back(slots, tile, total);
    scan_warp(x, warps_before);
    __syncthreads(); // every thread can read tiles_before

    for (unsigned k = 0; k < LOADS; k++)
        x[k] = add(x[k], tiles_before);
    store_tile(x, out + start, min(n - start, size));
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
    .title = "Decoupled look-back, with large tiles",
    .problem = &scan_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
    .bits_may_vary = true,
};
