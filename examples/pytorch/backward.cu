// The forward pass was y = x * scale * w, where a row's scale is 1 / sqrt(mean(x^2) + eps). So
//
//     dx = scale * (dy * w - x * scale^2 * mean(dy * w * x))
//     dw = the sum over all rows of dy * x * scale
//
// LayerNorm's gradients are the same, once x and dy * w have each had their mean subtracted.
//
// A block stays on its SM and takes one row after another. Each thread has the same columns in
// every row, so while it computes dx, it can add up those columns of dw in its registers. All sums
// are in float, and in an order that is the same on every run.
#include "backward.h"

#include "../../steps/shared/joins.cuh"
#include "../../steps/shared/launch.cuh"
#include "../../steps/shared/vectors.cuh"

enum {
    THREADS = 512,   // in a block, at most
    HELD = 4,        // vectors of a row that one thread holds
    MAX_PARTS = 256, // blocks in all, at most
};

// The arguments of norm_backward.
template <class T> struct norm_gradients {
    const T *dy, *x, *weights;
    T *dx, *dw;
    float *partials;
    size_t x_stride, rows, cols;
    float eps;
};

// Two means over a row, whose blockDim.x threads are a part of a warp, or whole warps.
static __device__ float2 row_means(float2 sum, size_t cols)
{
    __shared__ float2 warp_sums[THREADS / WARP];
    const unsigned warps = blockDim.x / WARP, first = threadIdx.y * warps;
    sum = {warp_sum(sum.x, blockDim.x), warp_sum(sum.y, blockDim.x)};
    if (warps > 1) {
        __syncthreads(); // the previous call's sums are read before these are written
        if (threadIdx.x % WARP == 0)
            warp_sums[first + threadIdx.x / WARP] = sum;
        __syncthreads(); // every warp's sums are written before any is read
        sum = {0.0f, 0.0f};
        for (unsigned warp = first; warp < first + warps; warp++)
            sum = {sum.x + warp_sums[warp].x, sum.y + warp_sums[warp].y};
    }
    return {sum.x / (float)cols, sum.y / (float)cols};
}

// Each thread brings the sums of WIDTH columns, and is left with zeros. They are added over
// threadIdx.y, and those from column `first` on start, or are added to, the block's row of `out`.
template <int WIDTH>
static __device__ void flush(float (&sums)[WIDTH], float *out, size_t first, size_t cols,
                             bool starts)
{
    __shared__ float all[THREADS * WIDTH];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x, span = blockDim.x * WIDTH;
    __syncthreads(); // the previous call's sums are read before these are written
    for (int k = 0; k < WIDTH; k++) {
        all[thread * WIDTH + k] = sums[k];
        sums[k] = 0.0f;
    }
    __syncthreads(); // all are written before any is read
#pragma unroll 1
    for (unsigned i = thread; i < span && first + i < cols; i += blockDim.x * blockDim.y) {
        float sum = starts ? 0.0f : out[blockIdx.x * cols + first + i];
        for (unsigned y = 0; y < blockDim.y; y++)
            sum += all[y * span + i];
        out[blockIdx.x * cols + first + i] = sum;
    }
}

// A thread's vectors of a row. They lie blockDim.x apart, and `count` of them exist.
template <class V> struct batch {
    V dy[HELD], x[HELD], w[HELD];
    int count;
};

template <class V, class T>
static __device__ batch<V> load(norm_gradients<T> g, size_t row, size_t first)
{
    batch<V> b = {};
#pragma unroll
    for (int h = 0; h < HELD; h++) {
        const size_t col = first + (h * blockDim.x + threadIdx.x) * V::WIDTH;
        if (row < g.rows && col < g.cols) { // a thread with none is still needed at the barriers
            b.dy[h] = *(const V *)&g.dy[row * g.cols + col];
            b.x[h] = *(const V *)&g.x[row * g.x_stride + col];
            b.w[h] = g.weights != NULL ? *(const V *)&g.weights[col] : filled<V>(1.0f);
            b.count = h + 1;
        }
    }
    return b;
}

// Adds x and dy * w to `sums`.
template <class V> static __device__ float2 add_values(float2 sums, const batch<V> &b)
{
#pragma unroll
    for (int h = 0; h < HELD; h++)
        for (int k = 0; k < V::WIDTH; k++) {
            sums.x += element(b.x[h], k);
            sums.y += element(b.dy[h], k) * element(b.w[h], k);
        }
    return sums;
}

// Adds x * x and dy * w * x to `sums`.
template <class V> static __device__ float2 add_products(float2 sums, const batch<V> &b, float mean)
{
#pragma unroll
    for (int h = 0; h < HELD; h++)
        for (int k = 0; k < V::WIDTH && h < b.count; k++) {
            const float x = element(b.x[h], k) - mean;
            sums.x += x * x;
            sums.y += element(b.dy[h], k) * element(b.w[h], k) * x;
        }
    return sums;
}

// threadIdx.x counts along a row, and threadIdx.y down the rows. A row that FITS in one batch is
// read once. A longer one is read again for each pass, and its sums for dw cannot stay in
// registers.
template <class V, bool CENTRED, bool FITS, class T>
static __global__ void __launch_bounds__(THREADS, 1) both_gradients(norm_gradients<T> g)
{
    const unsigned span = blockDim.x * V::WIDTH, step = HELD * span;
    const size_t end = FITS ? 1 : g.cols, height = gridDim.x * blockDim.y;
    float dw[HELD][V::WIDTH] = {};
    for (size_t top = blockIdx.x * blockDim.y; top < g.rows; top += height) {
        const size_t row = top + threadIdx.y;
        const batch<V> held = FITS ? load<V>(g, row, 0) : batch<V>{};
        float2 centre = {0.0f, 0.0f}, means = {0.0f, 0.0f};
        if (CENTRED) {
            for (size_t first = 0; first < end; first += step)
                centre = add_values(centre, FITS ? held : load<V>(g, row, first));
            centre = row_means(centre, g.cols);
        }
        for (size_t first = 0; first < end; first += step)
            means = add_products(means, FITS ? held : load<V>(g, row, first), centre.x);
        means = row_means(means, g.cols);
        const float scale = rsqrtf(means.x + g.eps), slope = means.y * scale * scale;

        for (size_t first = 0; first < end; first += step) {
            const batch<V> b = FITS ? held : load<V>(g, row, first);
#pragma unroll
            for (int h = 0; h < HELD; h++) {
                if (h >= b.count)
                    continue;
                float dx[V::WIDTH];
                for (int k = 0; k < V::WIDTH; k++) {
                    const float dy = element(b.dy[h], k), x = element(b.x[h], k) - centre.x;
                    dx[k] = scale * (dy * element(b.w[h], k) - centre.y - x * slope);
                    dw[h][k] += dy * x * scale;
                }
                store((V *)&g.dx[row * g.cols + first] + h * blockDim.x + threadIdx.x, dx);
            }
            if (FITS && top + height < g.rows)
                continue; // this block has more rows to add
#pragma unroll
            for (int h = 0; h < HELD; h++)
                flush(dw[h], g.partials, first + (size_t)h * span, g.cols, FITS || top < height);
        }
    }
}

// The partial sums are a matrix too, and dw is the sums of its columns. That is step 14.
template <class T> static __global__ void add_partials(norm_gradients<T> g, unsigned parts)
{
    __shared__ float sums[THREADS / WARP][WARP];
    const size_t col = (size_t)blockIdx.x * WARP + threadIdx.x;
    float sum = 0.0f;
    for (unsigned part = threadIdx.y; part < parts && col < g.cols; part += blockDim.y)
        sum += g.partials[part * g.cols + col];
    sums[threadIdx.y][threadIdx.x] = sum;
    __syncthreads(); // every row of threads has written before row 0 reads
    if (threadIdx.y > 0 || col >= g.cols)
        return;
    for (unsigned y = 1; y < blockDim.y; y++)
        sum += sums[y][threadIdx.x];
    g.dw[col] = (T)sum;
}

size_t partial_rows(size_t rows)
{
    return min(rows, (size_t)MAX_PARTS);
}

template <class V, bool CENTRED, class T>
static void launch_as(norm_gradients<T> g, struct launch on)
{
    unsigned across = 1; // a row gets a power of two of lanes, or whole warps
    const size_t wanted = divide_up(g.cols, (size_t)HELD * V::WIDTH);
    while (across < min(wanted, (size_t)THREADS))
        across += min(across, (unsigned)WARP);
    const dim3 block(across, THREADS / across);
    const unsigned parts = min(partial_rows(divide_up(g.rows, block.y)), (size_t)on.sms);
    if (wanted <= THREADS)
        both_gradients<V, CENTRED, true><<<parts, block, 0, on.stream>>>(g);
    else
        both_gradients<V, CENTRED, false><<<parts, block, 0, on.stream>>>(g);
    add_partials<<<divide_up(g.cols, WARP), dim3(WARP, THREADS / WARP), 0, on.stream>>>(g, parts);
}

template <class T>
cudaError_t norm_backward(const T *dy, const T *x, size_t x_stride, const T *weights, T *dx, T *dw,
                          float *partials, // NOLINT(readability-non-const-parameter)
                          size_t rows, size_t cols, float eps, bool centred, cudaStream_t stream)
{
    const norm_gradients<T> g = {dy, x, weights, dx, dw, partials, x_stride, rows, cols, eps};
    const uintptr_t places = (uintptr_t)dy | (uintptr_t)x | (uintptr_t)weights | (uintptr_t)dx |
                             (cols | x_stride) * sizeof(T);
    const struct launch on = launch_in(stream, THREADS);
    if (places % 16 == 0)
        (centred ? launch_as<wide<T>, true, T> : launch_as<wide<T>, false, T>)(g, on);
    else
        (centred ? launch_as<narrow<T, 1>, true, T> : launch_as<narrow<T, 1>, false, T>)(g, on);
    return cudaGetLastError();
}

template decltype(norm_backward<float>) norm_backward<float>;
template decltype(norm_backward<__half>) norm_backward<__half>;
template decltype(norm_backward<bf16>) norm_backward<bf16>;
