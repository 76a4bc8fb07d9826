// Step 14: the sum of each column of a row-major matrix, in one launch.
//
// The baseline gives each column to a block, so a warp reads 32 places a row apart. Here the lanes
// go across neighbouring columns, and each thread walks down its own. There are two kernels. With
// few rows, a thread sums whole columns. With more, a block takes a tile of columns, and its tree
// folds the rows together but keeps the columns apart.
//
// Several matrices, one after another in memory, are summed as if they stood side by side.
#include "../shared/launch.cuh"

enum { BLOCK = 512, MAX_BLOCK = 1024, WARP = 32 };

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

// `count` matrices of rows x cols. Their columns are numbered through, from 0 to `columns` - 1.
struct matrices {
    const float *start;
    size_t rows, cols, columns; // columns = count * cols
};

// The top of a column. The first matrix is spared the division, which is slow.
static __device__ const float *column(struct matrices m, size_t col)
{
    return col < m.cols ? &m.start[col] : &m.start[col / m.cols * m.cols * (m.rows - 1) + col];
}

// A thread sums COLUMNS whole columns, which lie a warp apart.
static __global__ void __launch_bounds__(MAX_BLOCK, 1) few_rows(struct matrices m, float *out)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x, lane = thread % WARP;
    const size_t col = (thread - lane) * COLUMNS + lane;
    if (col >= m.columns)
        return;
    const unsigned end = min(m.columns - col, (size_t)WARP * COLUMNS); // 32 bits compare faster
    const float *top[COLUMNS];
    for (unsigned k = 0; k < COLUMNS; k++)
        top[k] = column(m, k * WARP < end ? col + k * WARP : col);

    float loaded[FEW_ROWS][COLUMNS] = {};
#pragma unroll
    for (unsigned row = 0; row < FEW_ROWS; row++) { // every load starts before any is used
        if (row == m.rows)
            break;
        for (unsigned k = 0; k < COLUMNS; k++)
            loaded[row][k] = k * WARP < end ? top[k][row * m.cols] : 0.0f;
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
static __device__ float thread_sum(const float *top, size_t rows, size_t cols)
{
    const unsigned batch = LOADS * blockDim.y;
    float sum = 0.0f;
#pragma unroll 1
    for (size_t row = blockIdx.y * batch + threadIdx.y; row < rows; row += gridDim.y * batch)
        sum += batch_sum(&top[row * cols], rows - row, cols);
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
    tile_sums(struct matrices m, slot *partials, unsigned *started, float *out)
{
    const unsigned parts = gridDim.y, height = blockDim.y;
    unsigned number = 0;
    if (threadIdx.x == 0 && threadIdx.y == 0 && parts > 1)
        number = atomicInc(&started[blockIdx.x], parts - 1); // the last one wraps the counter to 0

    const size_t col = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const bool has_column = col < m.columns; // a thread with none is still needed at the barriers
    float sum = fold_rows(has_column ? thread_sum(column(m, col), m.rows, m.cols) : 0.0f, height);
    if (parts > 1) { // the partial sums are a matrix too, with a row for each block
        if (has_column && threadIdx.y == 0)
            post(&partials[blockIdx.y * m.columns + col], sum);
        if (!__syncthreads_or(number == parts - 1)) // also the barrier between two fold_rows
            return;
        sum = 0.0f;
        for (unsigned part = threadIdx.y; has_column && part < parts; part += height)
            sum += take(&partials[part * m.columns + col]);
        sum = fold_rows(sum, min(parts, height));
    }
    if (has_column && threadIdx.y == 0)
        out[col] = sum;
}

struct tiling {
    dim3 grid;  // tiles across the matrix, and blocks down each
    dim3 block; // columns across a tile, and threads down each
};

// Tiles of up to `widest` columns. A tile takes in several matrices only if one cannot fill a
// block. If there are too many tiles for the GPU to run at once, their blocks get fewer rows of
// threads. If there is room to spare, several blocks share each tile.
static tiling tiles_up_to(struct launch on, struct matrices m, size_t widest)
{
    const size_t batches = divide_up(m.rows, LOADS);
    const unsigned width = min(min(m.columns, widest), max(m.cols, on.block / batches));
    const size_t tiles = divide_up(m.columns, width);
    unsigned height = min(batches, (size_t)(on.block / width));
    while (height > 2 && width * height > WARP &&
           tiles > resident_blocks(on, tile_sums, width * height))
        height = divide_up(height, 2);
    const size_t room = min(resident_blocks(on, tile_sums, width * height) / tiles,
                            REDUCE_STATE_BYTES / sizeof(slot) / (m.columns + tiles));
    const size_t parts = max(min(divide_up(batches, height), room), (size_t)1);
    return {dim3(tiles, parts), dim3(width, height)};
}

// Whether most SMs get a block, and collecting the partial sums is quick compared with the loads.
static bool spreads_well(struct launch on, struct matrices m, tiling t)
{
    const size_t iterations = m.rows / ((size_t)t.grid.y * t.block.y * LOADS);
    const size_t takes = divide_up(t.grid.y, t.block.y);
    const bool busy = (size_t)t.grid.x * t.grid.y * 100 >= (size_t)on.sms * BUSY_PERCENT;
    return busy && takes <= FREE_TAKES + iterations / ITERATIONS_PER_TAKE;
}

// Wide tiles are read fastest, so take the widest that spreads well.
static tiling choose_tiling(struct launch on, struct matrices m)
{
    for (unsigned widest = min(on.block / 2, (unsigned)WIDEST);; widest /= 2) {
        const tiling t = tiles_up_to(on, m, widest);
        if (widest <= NARROWEST || spreads_well(on, m, t))
            return t;
    }
}

static void launch_sums(struct launch on, struct matrices m, float *out)
{
    if (m.columns == 0)
        return;
    if (m.rows <= FEW_ROWS) {
        const unsigned block = min(on.block, (unsigned)SMALL_BLOCK);
        few_rows<<<divide_up(m.columns, block * COLUMNS), block, 0, on.stream>>>(m, out);
    } else {
        const tiling t = choose_tiling(on, m);
        unsigned *started = (unsigned *)on.state; // one counter per tile, each given 8 bytes
        slot *partials = t.grid.y > 1 ? (slot *)on.state + t.grid.x : NULL;
        tile_sums<<<t.grid, t.block, 0, on.stream>>>(m, partials, started, out);
    }
}

#ifdef THIS_STEP

static struct matrices matrix_of(const struct job *job)
{
    return {(const float *)job->a, job->rows, job->cols, job->cols};
}

static void run(const struct job *job)
{
    launch_sums(launch_of(job), matrix_of(job), (float *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    if (job->cols == 0 || job->rows <= FEW_ROWS)
        return 0;
    const dim3 grid = choose_tiling(launch_of(job), matrix_of(job)).grid;
    return grid.y > 1 ? (grid.x + grid.y * job->cols) * sizeof(slot) : 0;
}

extern "C" const struct step THIS_STEP = {
    .title = "The sum of each column",
    .problem = &columns_problem,
    .run = run,
    .block = BLOCK,
    .accepts = POWER_OF_TWO_FROM_64,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_column_sums_bytes(size_t, size_t, size_t)
{
    return REDUCE_STATE_BYTES;
}

cudaError_t reduce_column_sums(const float *in, size_t matrices, size_t rows, size_t cols,
                               float *out, struct reduce_workspace workspace, cudaStream_t stream)
{
    const size_t columns = element_count(matrices, cols);
    if (!can_map(in, element_count(rows, columns), out, columns) ||
        !has_room(workspace, reduce_column_sums_bytes(matrices, rows, cols)))
        return cudaErrorInvalidValue;
    launch_sums(launch_in(stream, BLOCK, workspace), {in, rows, cols, columns}, out);
    return cudaGetLastError();
}

#endif
