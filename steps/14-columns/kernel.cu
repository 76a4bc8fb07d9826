// Step 14: the sum of each column of a row-major matrix, in one launch.
//
// The baseline gives each column to a block, so a warp reads 32 places a row apart. Here the lanes
// go across neighbouring columns, and each thread walks down its own. There are two kernels. With
// few rows, a thread sums whole columns. With more, a block takes a tile of columns, and its tree
// folds the rows together but keeps the columns apart.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32 };

// Tuned on an H100. The answer is right with other values too.
enum {
    FEW_ROWS = 8,            // up to this many rows, a thread sums whole columns,
    COLUMNS = 4,             // and this is how many it takes
    SMALL_BLOCK = 128,       // threads per block for those
    LOADS = 16,              // in a tile, a thread's loads in flight
    FAN_IN = 8,              // rows of threads that one level of the tree folds into one
    WIDEST = 128,            // columns in a tile, at most,
    NARROWEST = 8,           // and at least: one 32-byte sector of each row
    BUSY_PERCENT = 75,       // of the SMs, at least, should get a block
    FREE_TAKES = 2,          // slots that a collecting thread may always be asked to take,
    ITERATIONS_PER_TAKE = 4, // and one more for every so many iterations of its loop over the rows
};

// A thread sums COLUMNS whole columns, which lie a warp apart.
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    few_rows(const float *matrix, unsigned rows, size_t cols, float *out)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x, lane = thread % WARP;
    const size_t col = (thread - lane) * COLUMNS + lane;
    if (col >= cols)
        return;
    const unsigned end = min(cols - col, (size_t)WARP * COLUMNS); // 32 bits are quicker to compare

    float loaded[FEW_ROWS][COLUMNS] = {};
#pragma unroll
    for (unsigned row = 0; row < FEW_ROWS; row++) { // every load starts before any is used
        if (row == rows)
            break;
        const float *from = &matrix[row * cols + col];
        for (unsigned k = 0; k < COLUMNS; k++)
            loaded[row][k] = k * WARP < end ? from[k * WARP] : 0.0f;
    }
    for (unsigned k = 0; k < COLUMNS; k++) {
        float sum = 0.0f;
        for (unsigned row = 0; row < FEW_ROWS; row++)
            sum += loaded[row][k];
        if (k * WARP < end)
            out[col + k * WARP] = sum;
    }
}

// The sum of up to LOADS elements of a column, blockDim.y rows apart, out of the next `rows`.
static __device__ float batch_sum(const float *from, size_t rows, size_t cols)
{
    const unsigned height = blockDim.y, end = min(rows, (size_t)LOADS * height);
    float loaded[LOADS] = {*from}, sum = 0.0f;
    for (unsigned k = 1; k < LOADS; k++) // every load starts before any is used
        if (k * height < end) {
            from += height * cols;
            loaded[k] = *from;
        }
    for (unsigned k = 0; k < LOADS; k++)
        sum += loaded[k];
    return sum;
}

// This thread's share of one column. The blocks of a tile take batches of rows in rotation.
static __device__ float thread_sum(const float *column, size_t rows, size_t cols)
{
    const unsigned batch = LOADS * blockDim.y;
    float sum = 0.0f;
#pragma unroll 1
    for (size_t row = blockIdx.y * batch + threadIdx.y; row < rows; row += gridDim.y * batch)
        sum += batch_sum(&column[row * cols], rows - row, cols);
    return sum;
}

// Adds up the first `count` rows of threads, column by column. The threads of row 0 get the sums.
// Two calls need a barrier between them.
static __device__ float fold_rows(float value, unsigned count)
{
    __shared__ float values[MAX_BLOCK];
    const unsigned y = threadIdx.y, width = blockDim.x;
    while (count > 1) {
        const unsigned kept = (count + FAN_IN - 1) / FAN_IN;
        if (y >= kept && y < count)
            values[y * width + threadIdx.x] = value;
        __syncthreads(); // the upper rows of `values` are written before any is read
        if (y < kept)
            for (unsigned k = 1; k < FAN_IN; k++)
                value += y + k * kept < count ? values[(y + k * kept) * width + threadIdx.x] : 0.0f;
        count = kept;
    }
    return value;
}

// As in step 09: bits 0 to 31 hold a partial sum, and bit 32 is the ready flag.
typedef unsigned long long slot;
static const slot READY = 1ull << 32;

static __device__ void post(slot *to, float value)
{
    atomicOr(to, READY | __float_as_uint(value));
}

// Waits for the value, and leaves the slot empty for the next launch.
static __device__ float take(slot *from)
{
    slot taken = 0;
    while (taken == 0)
        taken = atomicExch(from, 0);
    return __uint_as_float((unsigned)taken);
}

// threadIdx.x counts across tile blockIdx.x, and threadIdx.y down it. gridDim.y blocks share the
// tile, and the last of them to start collects their sums.
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    tile_sums(const float *matrix, size_t rows, size_t cols, slot *partials, unsigned *started,
              float *out)
{
    const unsigned parts = gridDim.y, height = blockDim.y;
    unsigned number = 0;
    if (threadIdx.x == 0 && threadIdx.y == 0 && parts > 1)
        number = atomicInc(&started[blockIdx.x], parts - 1); // the last one wraps the counter to 0

    const size_t col = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const bool has_column = col < cols; // a thread with none is still needed at the barriers
    float sum = fold_rows(has_column ? thread_sum(&matrix[col], rows, cols) : 0.0f, height);
    if (parts > 1) { // the partial sums are a matrix too, with a row for each block
        if (has_column && threadIdx.y == 0)
            post(&partials[blockIdx.y * cols + col], sum);
        if (!__syncthreads_or(number == parts - 1)) // also the barrier between two fold_rows
            return;
        sum = 0.0f;
        for (unsigned part = threadIdx.y; has_column && part < parts; part += height)
            sum += take(&partials[part * cols + col]);
        sum = fold_rows(sum, min(parts, height));
    }
    if (has_column && threadIdx.y == 0)
        out[col] = sum;
}

static size_t divide_up(size_t x, size_t y)
{
    return (x + y - 1) / y;
}

static void run_few_rows(const struct job *job)
{
    const unsigned block = min(job->block, (unsigned)SMALL_BLOCK);
    few_rows<<<divide_up(job->cols, block * COLUMNS), block>>>((const float *)job->a, job->rows,
                                                               job->cols, (float *)job->out);
}

// As many blocks of that size as the GPU can run at once.
static size_t resident_blocks(const struct job *job, unsigned block)
{
    int per_sm = job->forced_blocks_per_sm;
    if (per_sm == 0)
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, tile_sums, block, 0);
    return (size_t)job->sms * per_sm;
}

struct tiling {
    dim3 grid;  // tiles across the matrix, and blocks down each
    dim3 block; // columns across a tile, and threads down each
};

// Tiles of up to `widest` columns. If there are too many for the GPU to run at once, their blocks
// get fewer rows of threads. If there is room to spare, several blocks share each tile.
static tiling tiles_up_to(const struct job *job, unsigned widest)
{
    const size_t tiles = divide_up(job->cols, widest), batches = divide_up(job->rows, LOADS);
    const unsigned width = min(job->cols, (size_t)widest);
    unsigned height = min(batches, (size_t)(job->block / width));
    while (height > 2 && tiles > resident_blocks(job, width * height))
        height = divide_up(height, 2);
    const size_t room = resident_blocks(job, width * height) / tiles;
    const size_t parts = max(min(divide_up(batches, height), room), (size_t)1);
    return {dim3(tiles, parts), dim3(width, height)};
}

// Whether most SMs get a block, and collecting the partial sums is quick compared with the loads.
static bool spreads_well(const struct job *job, tiling t)
{
    const size_t iterations = job->rows / ((size_t)t.grid.y * t.block.y * LOADS);
    const size_t takes = divide_up(t.grid.y, t.block.y);
    const bool busy = (size_t)t.grid.x * t.grid.y * 100 >= (size_t)job->sms * BUSY_PERCENT;
    return busy && takes <= FREE_TAKES + iterations / ITERATIONS_PER_TAKE;
}

// Wide tiles are read fastest, so take the widest that spreads well.
static tiling choose_tiling(const struct job *job)
{
    for (unsigned widest = min(job->block / 2, (unsigned)WIDEST);; widest /= 2) {
        const tiling t = tiles_up_to(job, widest);
        if (widest <= NARROWEST || spreads_well(job, t))
            return t;
    }
}

static void run_tiles(const struct job *job)
{
    const tiling t = choose_tiling(job);
    unsigned *started = (unsigned *)job->state; // one counter per tile, each given 8 bytes
    slot *partials = t.grid.y > 1 ? (slot *)job->state + t.grid.x : NULL;
    tile_sums<<<t.grid, t.block>>>((const float *)job->a, job->rows, job->cols, partials, started,
                                   (float *)job->out);
}

static void run(const struct job *job)
{
    if (job->cols == 0)
        return;
    if (job->rows <= FEW_ROWS)
        run_few_rows(job);
    else
        run_tiles(job);
}

static size_t state_bytes(const struct job *job)
{
    if (job->cols == 0 || job->rows <= FEW_ROWS)
        return 0;
    const dim3 grid = choose_tiling(job).grid;
    return grid.y > 1 ? (grid.x + grid.y * job->cols) * sizeof(slot) : 0;
}

extern "C" const struct step THIS_STEP = {
    .title = "The sum of each column",
    .problem = &columns_problem,
    .run = run,
    .block = 512,
    .accepts = POWER_OF_TWO_FROM_64,
    .state_bytes = state_bytes,
};
