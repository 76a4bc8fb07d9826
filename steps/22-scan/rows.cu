// Step 22, by row: prefix sums of each row of a matrix, whatever its shape. Read kernel.cu first.
//
// The tiles are cut from the matrix as if it were one vector. Only one rule is new: a sum is never
// added to an element of a later row. An element's column says how many elements before it are in
// its row, and so how far back each level of the scan may reach.
#include "ahead.cuh"
#include "groups.cuh"
#include "tiles.cuh"

// Adds the value to the first `some` of the four, which may be none or all of them.
static __device__ float4 add(float4 x, float value, int some)
{
    return make_float4(some > 0 ? x.x + value : x.x, some > 1 ? x.y + value : x.y,
                       some > 2 ? x.z + value : x.z, some > 3 ? x.w + value : x.w);
}

// The columns of one tile, in 32 bits. A row that is longer than a tile is shortened, in such a way
// that it still starts before the tile, and still ends at the same place.
struct columns {
    unsigned first, count;
};

static __device__ struct columns columns_of(size_t col, size_t cols, unsigned size)
{
    const unsigned count = min(cols, (size_t)size + 1);
    return {col > 0 ? count - (unsigned)min(cols - col, (size_t)count - 1) : 0, count};
}

static __device__ unsigned column(struct columns columns, unsigned i)
{
    return (columns.first + i) % columns.count;
}

static __device__ unsigned next_column(struct columns columns, unsigned col)
{
    return col + 1 == columns.count ? 0 : col + 1;
}

// How many elements, from one in this column on, belong to a row that started before it.
static __device__ int rest_of_row(struct columns columns, unsigned col)
{
    return col > 0 ? columns.count - col : 0;
}

static __global__ void __launch_bounds__(MAX_BLOCK, 1) // few enough registers for any block
    scan_tiles(const float *in, size_t n, size_t cols, float *out, unsigned *started, slot *slots,
               unsigned wave, unsigned ahead)
{
    __shared__ float warp_totals[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;

    // The first wave of blocks starts together, and queues for tickets. Fetch its tiles meanwhile.
    if (blockIdx.x < wave)
        prefetch_tile(in, n, blockIdx.x);

    // Tiles go to blocks in the order that they start, so every earlier tile is already running.
    const unsigned tile = start_number(started), size = blockDim.x * PER_THREAD;
    const size_t start = (size_t)tile * size;
    const unsigned end = min(n - start, (size_t)size);
    float4 x[LOADS];
    load_tile(x, in + start, end);

    // Scan each warp's part. What a lane, a warp or a tile hands on is the sum of its last row.
    const size_t first_col = start % cols;
    const struct columns columns = columns_of(first_col, cols, size);
    float carry = 0.0f;
#pragma unroll
    for (unsigned k = 0; k < LOADS; k++) {
        unsigned col = column(columns, first_element(k));
        const int rest = rest_of_row(columns, col);
        col = next_column(columns, col);
        x[k].y += col > 0 ? x[k].x : 0.0f;
        col = next_column(columns, col);
        x[k].z += col > 0 ? x[k].y : 0.0f;
        col = next_column(columns, col);
        x[k].w += col > 0 ? x[k].z : 0.0f;
        const float lanes = warp_scan(x[k].w, col / 4) + (col / 4 > lane ? carry : 0.0f);
        const float lanes_before = __shfl_up_sync(ALL_LANES, lanes, 1);
        x[k] = add(x[k], lane > 0 ? lanes_before : carry, rest);
        carry = __shfl_sync(ALL_LANES, lanes, WARP - 1);
    }
    if (lane == 0)
        warp_totals[warp] = carry;
    __syncthreads(); // every warp's total is written before any is read
    const unsigned last_col = column(columns, (lane + 1) * PER_WARP - 1); // of warp number `lane`
    const float totals = warp_scan(lane < warps ? warp_totals[lane] : 0.0f, last_col / PER_WARP);
    const float total = __shfl_sync(ALL_LANES, totals, warps - 1);
    const float warps_before = warp > 0 ? __shfl_sync(ALL_LANES, totals, warp - 1) : 0.0f;
    post_total(slots, tile, total);
    prefetch_tile(in, n, (size_t)tile + ahead);

    // The tile's first row has first_col elements in earlier tiles.
    const float before = look_back(slots, tile, divide_up(first_col, size));
    post_done(slots, tile, column(columns, size - 1) >= size ? before + total : total);

    // Only the first row of the warp's part can have started before it.
    const unsigned warp_col = column(columns, warp * PER_WARP);
    const float earlier = warp_col > warp * PER_WARP ? before + warps_before : warps_before;
    for (unsigned k = 0; k < LOADS; k++)
        x[k] = add(x[k], earlier, rest_of_row(columns, warp_col) - (int)(k * PER_LOAD + 4 * lane));
    store_tile(x, out + start, end);
    if (ends_group(tile))
        clear_slots(slots, tile);
}

static void launch_scan(struct launch on, const float *in, size_t n, size_t cols, float *out)
{
    const unsigned block = block_size(on, n);
    slot *const slots = (slot *)on.state;
    if (n > 0)
        scan_tiles<<<divide_up(n, block * PER_THREAD), block, 0, on.stream>>>(
            in, n, cols, out, (unsigned *)slots, slots + 1, resident_blocks(on, scan_tiles, block),
            tiles_ahead(block));
}

enum { BLOCK = 256 };

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_scan(launch_of(job), (const float *)job->a, job->n, job->cols, (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    return slot_bytes(launch_of(job), job->n);
}

extern "C" const struct step THIS_STEP = {
    .title = "Prefix sums of each row, in tiles",
    .problem = &row_scan_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .state_bytes = state_bytes,
};

#else // the library

// The slots of a large matrix need room of their own.
size_t reduce_scan_rows_bytes(size_t rows, size_t cols)
{
    return REDUCE_STATE_BYTES + (2 + element_count(rows, cols) / BLOCK / PER_THREAD) * sizeof(slot);
}

cudaError_t reduce_scan_rows(const float *in, size_t rows, size_t cols, float *out,
                             struct reduce_workspace workspace, cudaStream_t stream)
{
    const size_t n = element_count(rows, cols);
    if (!can_replace(in, out, n) || !has_room(workspace, reduce_scan_rows_bytes(rows, cols)))
        return cudaErrorInvalidValue;
    const struct launch on = launch_in(stream, BLOCK, workspace);
    launch_scan(with_state(on, slot_bytes(on, n)), in, n, cols, out);
    return cudaGetLastError();
}

#endif
