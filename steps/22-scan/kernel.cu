// Step 22: prefix sums of a whole vector in one pass. Read classic.cu first: it has the idea alone.
//
// A block loads one tile into registers, posts its total, and looks back at the earlier tiles'
// slots. The last trick, in ahead.cuh, keeps the memory busy while it waits.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"
#include "ahead.cuh"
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
    scan_tiles(const float *in, size_t n, float *out, unsigned *started, slot *slots, unsigned wave,
               unsigned ahead)
{
    // The first wave of blocks starts together, and queues for tickets. Fetch its tiles meanwhile.
    if (blockIdx.x < wave)
        prefetch_tile(in, n, blockIdx.x);

    // Tiles go to blocks in the order that they start, so every earlier tile is already running.
    const unsigned tile = start_number(started);
    const size_t size = blockDim.x * PER_THREAD, start = tile * size;
    float4 x[LOADS];
    load_tile(x, in + start, min(n - start, size));
    float warps_before;
    const float total = total_of(x, &warps_before);
    post_total(slots, tile, total); // other blocks are waiting for it, so that comes first
    prefetch_tile(in, n, (size_t)tile + ahead);
    scan_warp(x, warps_before);

    const float tiles_before = look_back(slots, tile);
    post_done(slots, tile, tiles_before + total);
    for (unsigned k = 0; k < LOADS; k++)
        x[k] = add(x[k], tiles_before);
    store_tile(x, out + start, min(n - start, size));
    if (ends_group(tile))
        clear_slots(slots, tile);
}

static void launch_scan(struct launch on, const float *in, size_t n, float *out)
{
    const unsigned block = block_size(on, n);
    slot *const slots = (slot *)on.state;
    if (n > 0)
        scan_tiles<<<divide_up(n, block * PER_THREAD), block, 0, on.stream>>>(
            in, n, out, (unsigned *)slots, slots + 1, resident_blocks(on, scan_tiles, block),
            tiles_ahead(block));
}

enum { BLOCK = 512 };

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_scan(launch_of(job), (const float *)job->a, job->n, (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    return slot_bytes(launch_of(job), job->n);
}

extern "C" const struct step THIS_STEP = {
    .title = "Prefix sums in one pass",
    .problem = &scan_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .state_bytes = state_bytes,
};

#else // the library

// The slots of a long vector need room of their own.
size_t reduce_scan_bytes(size_t n)
{
    return REDUCE_STATE_BYTES + (2 + n / BLOCK / PER_THREAD) * sizeof(slot);
}

cudaError_t reduce_scan(const float *in, size_t n, float *out, struct reduce_workspace workspace,
                        cudaStream_t stream)
{
    if (!can_replace(in, out, n) || !has_room(workspace, reduce_scan_bytes(n)))
        return cudaErrorInvalidValue;
    const struct launch on = launch_in(stream, BLOCK, workspace);
    launch_scan(with_state(on, slot_bytes(on, n)), in, n, out);
    return cudaGetLastError();
}

#endif
