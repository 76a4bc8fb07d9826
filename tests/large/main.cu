// The library on more than 2^32 elements. The input is made on the GPU, which takes a moment where
// the harness would take minutes. Exits with 0 if right, 1 if wrong, and 2 if it does not fit.
//
//     large scan N | large rows N COLS | large segments N SEGMENTS | large top-k N
#include "reductions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 256, THREADS = 1024, K = REDUCE_MAX_K };
#define FOR_EACH(i, count)                                                                         \
    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; (i) < (count);                     \
         (i) += BLOCKS * THREADS)

static __managed__ unsigned wrong;

static void must(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    puts(cudaGetErrorString(error));
    exit(error == cudaErrorMemoryAllocation ? 2 : 1);
}

template <class T> static T *garbage(size_t count)
{
    T *memory = NULL;
    must(cudaMalloc(&memory, count * sizeof(T)));
    must(cudaMemset(memory, 0xff, count * sizeof(T)));
    return memory;
}

// Element i is height(i + 1) - height(i), so the exact sum of any range is known.
static __device__ float height(size_t i)
{
    return (float)(i * 0x9e3779b97f4a7c15 >> 58);
}

static __global__ void fill(float *in, size_t n)
{
    FOR_EACH(i, n) in[i] = height(i + 1) - height(i);
}

static __global__ void check_scan(const float *out, size_t n, size_t cols)
{
    FOR_EACH(i, n) if (out[i] != height(i + 1) - height(i - i % cols)) wrong = 1;
}

// The first and last eighths of the segments are empty, and the middle one has half the elements.
static __global__ void fill_offsets(size_t *offsets, size_t segments, size_t n)
{
    FOR_EACH(s, segments + 1)
    {
        const double part = fmin(fmax(((double)s / (double)segments - 0.125) / 0.75, 0.0), 1.0);
        offsets[s] = (size_t)((part + (s > segments / 2 ? 1 : 0)) / 2 * (double)n);
    }
}

static __global__ void check_segments(const float *out, const size_t *offsets, size_t segments)
{
    FOR_EACH(s, segments) if (out[s] != height(offsets[s + 1]) - height(offsets[s])) wrong = 1;
}

// The winners tie in pairs, whose indices are 2^32 apart. The second pair lies after the first.
static __device__ size_t winner_index(void)
{
    return threadIdx.x / 2 * 32771 + ((size_t)(threadIdx.x % 2) << 32);
}

static __device__ float winner_value(void)
{
    const unsigned pair = threadIdx.x / 2;
    return (float)(1000 - pair);
}

static __global__ void plant_winners(float *in)
{
    in[winner_index()] = winner_value();
}

static __global__ void check_winners(const size_t *indices, const float *values)
{
    if (indices[threadIdx.x] != winner_index() || values[threadIdx.x] != winner_value())
        wrong = 1;
}

static __global__ void check_state(const char *state)
{
    FOR_EACH(i, REDUCE_STATE_BYTES) if (state[i] != 0) wrong = 1;
}

static void run(const char *test, float *in, size_t n, size_t count, reduce_workspace workspace)
{
    fill<<<BLOCKS, THREADS>>>(in, n);
    if (strcmp(test, "scan") == 0) {
        must(reduce_scan(in, n, in, workspace, NULL));
        check_scan<<<BLOCKS, THREADS>>>(in, n, n);
    } else if (strcmp(test, "rows") == 0) {
        must(reduce_scan_rows(in, n / count, count, in, workspace, NULL));
        check_scan<<<BLOCKS, THREADS>>>(in, n, count);
    } else if (strcmp(test, "segments") == 0) {
        size_t *const offsets = garbage<size_t>(count + 1);
        float *const out = garbage<float>(count);
        fill_offsets<<<BLOCKS, THREADS>>>(offsets, count, n);
        must(reduce_segment_sums(in, n, offsets, count, out, workspace, NULL));
        check_segments<<<BLOCKS, THREADS>>>(out, offsets, count);
        must(cudaFree(offsets));
        must(cudaFree(out));
    } else {
        size_t *const indices = garbage<size_t>(K);
        float *const values = garbage<float>(K);
        plant_winners<<<1, K>>>(in);
        must(reduce_top_k(in, n, K, indices, values, workspace, NULL));
        check_winners<<<1, K>>>(indices, values);
    }
    check_state<<<BLOCKS, THREADS>>>((const char *)workspace.memory);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 1;
    const size_t n = strtoull(argv[2], NULL, 10),
                 count = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
    const size_t bytes = max(max(reduce_scan_bytes(n), reduce_scan_rows_bytes(n / count, count)),
                             max(reduce_segment_sums_bytes(n, count), reduce_top_k_bytes(n)));
    reduce_workspace workspace = {};
    must(reduce_workspace_init(&workspace, garbage<char>(bytes), bytes, NULL));
    float *const in = garbage<float>(n + 1);
    run(argv[1], in, n, count, workspace);
    run(argv[1], in + 1, n, count, workspace);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
    puts(wrong ? "WRONG" : "Right, aligned and not");
    return wrong != 0;
}
