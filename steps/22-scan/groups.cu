// Step 22, second trick: every thread looks back, at one slot. groups.cuh says which.
//
// The order of the additions is now fixed, so every run gives the same bits. And the slots are left
// zero, so nothing has to clear them.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "groups.cuh"
#include "tiles.cuh"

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
    // Tiles go to blocks in the order that they start, so every earlier tile is already running.
    const unsigned tile = start_number(started);
    const size_t size = blockDim.x * PER_THREAD, start = tile * size;
    float4 x[LOADS];
    load_tile(x, in + start, min(n - start, size));
    float warps_before;
    const float total = total_of(x, &warps_before);
    post_total(slots, tile, total); // other blocks are waiting for it, so that comes first
    scan_warp(x, warps_before);

    const float tiles_before = look_back(slots, tile);
    post_done(slots, tile, tiles_before + total);
    for (unsigned k = 0; k < LOADS; k++)
        x[k] = add(x[k], tiles_before);
    store_tile(x, out + start, min(n - start, size));
    if (ends_group(tile))
        clear_slots(slots, tile);
}

// The counter, and then a slot for each tile.
static size_t slot_bytes(size_t tiles)
{
    return (1 + tiles) * sizeof(slot);
}

static void launch_scan(struct launch on, const float *in, size_t n, float *out)
{
    const size_t tiles = divide_up(n, on.block * PER_THREAD);
    slot *const slots = (slot *)on.state;
    if (n > 0)
        scan_tiles<<<tiles, on.block, 0, on.stream>>>(in, n, out, (unsigned *)slots, slots + 1);
}

static void run(const struct job *job)
{
    launch_scan(launch_of(job), (const float *)job->a, job->n, (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    return slot_bytes(divide_up(job->n, job->block * PER_THREAD));
}

extern "C" const struct step THIS_STEP = {
    .title = "Decoupled look-back, by the whole block",
    .problem = &scan_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
    .state_bytes = state_bytes,
};
