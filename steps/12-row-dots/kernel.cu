// Step 12: a dot product for each row, as in a network layer: out[row] = weights[row] . x
//
// The baseline gives each row to one thread, so a warp reads 32 places a row apart, and a matrix of
// few rows leaves the GPU idle. Here neighbouring threads share a row. There are two kernels: a
// short row gets a warp or a part of one, and a long row gets a block or several.
//
// T is the type of an element, and `real` is that of a sum. On a first reading, take both for
// float.
#include "../shared/launch.cuh"

#include <cuda_bf16.h>

enum { BLOCK = 256, MAX_BLOCK = 1024, WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Tuned on an H100. The answer is right with other values too.
enum {
    SHORT_ROWS = 2,     // short rows that a thread works on at once
    FEW_ROWS = 1024,    // blocks share a row if there are at most this many rows,
    FEW_ITERATIONS = 2, // and one block would need more iterations than this
    MAX_BLOCKS = 8192,  // sharing makes no more blocks than this
};

// A thread's loads in flight from each short row, and from a long row. For floats, 6 and 16.
template <class T> constexpr unsigned SHORT_LOADS = sizeof(T) < 16 ? 6 : 3;
template <class T> constexpr unsigned LONG_LOADS = sizeof(T) > 4 ? 64 / sizeof(T) : 16;

// Eight bf16s on a 16-byte boundary count as one element, so that one instruction loads them.
struct alignas(16) bf16x8 {
    __nv_bfloat16 at[8];
};

template <class real, class T> static __device__ real product(T x, T y)
{
    return (real)x * (real)y;
}

template <class real> static __device__ real product(bf16x8 x, bf16x8 y)
{
    real sum = 0;
    for (unsigned i = 0; i < 8; i++)
        sum += product<real>(x.at[i], y.at[i]);
    return sum;
}

// Fills `batch` with elements that lie LANES apart, and with zeros from element `count` on.
template <unsigned LANES, unsigned LOADS, class T>
static __device__ void load(T *batch, const T *from, size_t count)
{
    const unsigned end = min(count, (size_t)LANES * LOADS); // 32 bits are quicker to compare
#pragma unroll
    for (unsigned k = 0; k < LOADS; k++)
        batch[k] = k * LANES < end ? from[k * LANES] : T{};
}

template <unsigned LOADS, class real, class T> static __device__ real dot(const T *w, const T *v)
{
    real sum = 0;
#pragma unroll
    for (unsigned k = 0; k < LOADS; k++)
        sum += product<real>(w[k], v[k]);
    return sum;
}

// In each group of LANES neighbouring lanes, the first lane gets the group's sum.
template <unsigned LANES, class real> static __device__ real lanes_sum(real value)
{
#pragma unroll
    for (unsigned stride = LANES / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

// LANES threads share a row. threadIdx.x counts along the row, and threadIdx.y down the rows.
template <unsigned LANES, class T, class real>
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    short_rows(const T *weights, const T *x, size_t rows, size_t cols, real *out)
{
    constexpr unsigned LOADS = SHORT_LOADS<T>;
    const size_t first_row = (size_t)blockIdx.x * blockDim.y * SHORT_ROWS + threadIdx.y;
    real sums[SHORT_ROWS] = {};
#pragma unroll 1
    for (size_t col = threadIdx.x; col < cols; col += LANES * LOADS) {
        T w[SHORT_ROWS][LOADS], v[LOADS];
        for (unsigned k = 0; k < SHORT_ROWS; k++) {
            // A lane with no row is still needed at the shuffles, so it repeats the last row.
            const size_t row = min(first_row + k * blockDim.y, rows - 1);
            load<LANES, LOADS>(w[k], &weights[row * cols + col], cols - col);
        }
        load<LANES, LOADS>(v, &x[col], cols - col);
        for (unsigned k = 0; k < SHORT_ROWS; k++)
            sums[k] += dot<LOADS, real>(w[k], v);
    }
    for (unsigned k = 0; k < SHORT_ROWS; k++) {
        const size_t row = first_row + k * blockDim.y;
        const real sum = lanes_sum<LANES>(sums[k]);
        if (threadIdx.x == 0 && row < rows)
            out[row] = sum;
    }
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
template <class real> static __device__ real block_sum(real value)
{
    __shared__ real warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = lanes_sum<WARP>(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = lanes_sum<WARP>(lane < blockDim.x / WARP ? warp_sums[lane] : 0);
    return value;
}

// Step 09's slot, which is 0 while it is empty. A double leaves no room for a flag, so a sum of 0
// is posted as -0.0: the same number, with its sign bit set.
typedef unsigned long long slot;

static __device__ void post(slot *to, double value)
{
    atomicOr(to, (slot)__double_as_longlong(value == 0 ? -0.0 : value));
}

// Waits for the value, and leaves the slot empty for the next launch.
static __device__ double take(slot *from)
{
    slot taken = 0;
    while (taken == 0)
        taken = atomicExch(from, 0);
    return __longlong_as_double((long long)taken);
}

// This thread's share of one row. At each iteration a warp takes WARP * LOADS neighbours.
template <class real, class T>
static __device__ real thread_dot(const T *row, const T *x, size_t cols)
{
    constexpr unsigned LOADS = LONG_LOADS<T>;
    const unsigned thread = blockIdx.y * blockDim.x + threadIdx.x, lane = thread % WARP;
    const unsigned stride = gridDim.y * blockDim.x * LOADS;
    real sum = 0;
#pragma unroll 1
    for (size_t col = (thread - lane) * LOADS + lane; col < cols; col += stride) {
        T w[LOADS], v[LOADS];
        load<WARP, LOADS>(w, &row[col], cols - col);
        load<WARP, LOADS>(v, &x[col], cols - col);
        sum += dot<LOADS, real>(w, v);
    }
    return sum;
}

// gridDim.y blocks share row blockIdx.x, and the last of them to start collects their sums.
template <class T, class real>
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    long_rows(const T *weights, const T *x, size_t cols, slot *partials, unsigned *started,
              real *out)
{
    const size_t row = blockIdx.x;
    const unsigned parts = gridDim.y;
    unsigned number = 0;
    if (threadIdx.x == 0 && parts > 1)
        number = atomicInc(&started[row], parts - 1); // the last one wraps the counter to 0

    real sum = block_sum(thread_dot<real>(&weights[row * cols], x, cols));
    if (parts > 1) {
        if (threadIdx.x == 0)
            post(&partials[row * parts + blockIdx.y], sum);
        if (!__syncthreads_or(number == parts - 1)) // also the barrier between two block_sums
            return;
        sum = 0;
        for (unsigned i = threadIdx.x; i < parts; i += blockDim.x)
            sum += (real)take(&partials[row * parts + i]);
        sum = block_sum(sum);
    }
    if (threadIdx.x == 0)
        out[row] = sum;
}

// The fewest lanes that read a row in one iteration, up to a whole warp.
template <class T, class real, unsigned LANES = 1>
static void launch_short_rows(struct launch on, const T *weights, const T *x, size_t rows,
                              size_t cols, real *out)
{
    constexpr unsigned MORE = LANES < WARP ? 2 * LANES : LANES;
    if (MORE > LANES && cols > LANES * SHORT_LOADS<T>)
        return launch_short_rows<T, real, MORE>(on, weights, x, rows, cols, out);
    const dim3 block(LANES, on.block / LANES);
    short_rows<LANES><<<divide_up(rows, block.y * SHORT_ROWS), block, 0, on.stream>>>(
        weights, x, rows, cols, out);
}

// The iterations that one block of the full size would need for a long row.
template <class T> static size_t iteration_count(struct launch on, size_t cols)
{
    return divide_up(cols, on.block * LONG_LOADS<T>);
}

// Blocks per row. Where rows are shared, each iteration gets a block, up to MAX_BLOCKS in all.
static size_t part_count(size_t rows, size_t iterations)
{
    const bool shared = rows > 0 && rows <= FEW_ROWS && iterations > FEW_ITERATIONS;
    return shared ? min(iterations, MAX_BLOCKS / rows) : 1;
}

// A block is no larger than it must be, so that the last iteration is nearly full too.
template <class T, class real>
static void launch_long_rows(struct launch on, const T *weights, const T *x, size_t rows,
                             size_t cols, real *out)
{
    const size_t iterations = iteration_count<T>(on, cols);
    const size_t block = WARP * divide_up(cols, iterations * WARP * LONG_LOADS<T>);
    const dim3 grid(rows, part_count(rows, iterations));
    unsigned *started = (unsigned *)on.state; // one counter per row, each given 8 bytes
    slot *partials = grid.y > 1 ? (slot *)on.state + rows : NULL;
    long_rows<<<grid, block, 0, on.stream>>>(weights, x, cols, partials, started, out);
}

// A row is short if a warp reads it in two iterations. That is up to 384 floats.
template <class T, class real>
static void launch_dots(struct launch on, const T *weights, const T *x, size_t rows, size_t cols,
                        real *out)
{
    if (rows == 0)
        return;
    if (cols <= 2 * WARP * SHORT_LOADS<T>)
        launch_short_rows(on, weights, x, rows, cols, out);
    else
        launch_long_rows(on, weights, x, rows, cols, out);
}

#ifdef THIS_STEP

#ifndef REAL // double.cu chooses otherwise
#define REAL float
#define PROBLEM row_dots_problem
#endif

static void run(const struct job *job)
{
    launch_dots(launch_of(job), (const REAL *)job->a, (const REAL *)job->b, job->rows, job->cols,
                (REAL *)job->out);
}

static size_t state_bytes(const struct job *job)
{
    const size_t parts = part_count(job->rows, iteration_count<REAL>(launch_of(job), job->cols));
    return parts > 1 ? job->rows * (1 + parts) * sizeof(slot) : 0;
}

extern "C" const struct step THIS_STEP = {
    .title = "A dot product for each row",
    .problem = &PROBLEM,
    .run = run,
    .block = BLOCK,
    .accepts = POWER_OF_TWO_FROM_64,
    .state_bytes = state_bytes,
};

#else // the library

size_t reduce_row_dots_bytes(size_t, size_t)
{
    return REDUCE_STATE_BYTES;
}

template <class T, class real>
static cudaError_t row_dots(const T *matrix, const T *x, size_t rows, size_t cols, real *out,
                            struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(matrix, element_count(rows, cols), out, rows) || !can_map(x, cols, out, rows) ||
        !has_room(workspace, reduce_row_dots_bytes(rows, cols)))
        return cudaErrorInvalidValue;
    launch_dots(launch_in(stream, BLOCK, workspace), matrix, x, rows, cols, out);
    return cudaGetLastError();
}

cudaError_t reduce_row_dots_f32(const float *matrix, const float *x, size_t rows, size_t cols,
                                float *out, struct reduce_workspace workspace, cudaStream_t stream)
{
    return row_dots(matrix, x, rows, cols, out, workspace, stream);
}

cudaError_t reduce_row_dots_f64(const double *matrix, const double *x, size_t rows, size_t cols,
                                double *out, struct reduce_workspace workspace, cudaStream_t stream)
{
    return row_dots(matrix, x, rows, cols, out, workspace, stream);
}

cudaError_t reduce_row_dots_bf16(const __nv_bfloat16 *matrix, const __nv_bfloat16 *x, size_t rows,
                                 size_t cols, float *out, struct reduce_workspace workspace,
                                 cudaStream_t stream)
{
    if (((uintptr_t)matrix | (uintptr_t)x) % sizeof(bf16x8) != 0 || cols % 8 != 0)
        return row_dots(matrix, x, rows, cols, out, workspace, stream);
    return row_dots((const bf16x8 *)matrix, (const bf16x8 *)x, rows, cols / 8, out, workspace,
                    stream);
}

#endif
