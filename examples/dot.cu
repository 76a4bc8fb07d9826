// The dot product of two float vectors on the GPU, in one launch. It needs no other file.
//
//     nvcc -arch=native dot.cu -o dot
//     ./dot [n]
//
// Each thread adds up its share of the products, each block adds up its threads, and the last block
// to finish adds up the blocks. Any n will do, and any pointers to floats in device memory.
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check(call, #call, __FILE__, __LINE__)

static void check(cudaError_t error, const char *call, const char *file, int line)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s failed: %s\n", file, line, call, cudaGetErrorString(error));
    exit(2);
}

enum { BLOCK = 256, WARP = 32 };
static_assert(BLOCK % WARP == 0 && BLOCK <= WARP * WARP, "a block is 1 to 32 whole warps");
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// Lane 0 gets the sum over the warp.
static __device__ float warp_sum(float value)
{
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value += __shfl_down_sync(ALL_LANES, value, stride);
    return value;
}

// The whole block calls this, and thread 0 gets the sum. Two calls need a barrier between them.
static __device__ float block_sum(float value)
{
    __shared__ float warp_sums[BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < BLOCK / WARP ? warp_sums[lane] : 0.0f);
    return value;
}

// This thread's share of the products. Neighbouring threads read neighbouring elements.
static __device__ float thread_dot(const float *a, const float *b, size_t n)
{
    const size_t thread = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * BLOCK;
    float sum = 0.0f;
    for (size_t i = thread; i < n; i += threads)
        sum += a[i] * b[i];
    return sum;
}

// Every thread of one block calls this.
static __device__ void sum_partials(const float *partials, float *out)
{
    float sum = 0.0f;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += BLOCK)
        sum += partials[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum;
}

// Each block takes a ticket when it is done. The one with the last ticket adds the partial sums.
static __global__ void dot_blocks(const float *a, const float *b, size_t n, float *partials,
                                  unsigned *tickets, float *out)
{
    __shared__ bool is_last;
    const float sum = block_sum(thread_dot(a, b, n));
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = sum;
        __threadfence(); // a block that sees our ticket can see our partial sum
        is_last = atomicInc(tickets, gridDim.x - 1) == gridDim.x - 1; // the last one wraps it to 0
        if (is_last)
            __threadfence(); // our reads of the partial sums come after the last ticket
    }
    __syncthreads(); // after this barrier every thread can read is_last and the partial sums
    if (is_last)
        sum_partials(partials, out);
}

// What dot needs besides its arguments. Make it once, and use it for one dot product at a time.
struct workspace {
    unsigned max_blocks; // as many as the GPU can run at once
    float *partials;     // one for each block; written before it is read, so never zeroed
    unsigned *tickets;   // 0 before a launch, and 0 again after it
};

static struct workspace make_workspace(void)
{
    int device, sms, blocks_per_sm;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, dot_blocks, BLOCK, 0));

    struct workspace work;
    work.max_blocks = (unsigned)(sms * blocks_per_sm);
    CHECK(cudaMalloc(&work.partials, work.max_blocks * sizeof(float)));
    CHECK(cudaMalloc(&work.tickets, sizeof(unsigned)));
    CHECK(cudaMemset(work.tickets, 0, sizeof(unsigned))); // cudaMalloc does not clear
    return work;
}

static void free_workspace(struct workspace work)
{
    CHECK(cudaFree(work.partials));
    CHECK(cudaFree(work.tickets));
}

// Starts *out = a[0] * b[0] + ... + a[n - 1] * b[n - 1], all in device memory, and does not wait.
static void dot(struct workspace work, const float *a, const float *b, size_t n, float *out)
{
    const size_t needed = n == 0 ? 1 : (n + BLOCK - 1) / BLOCK; // one block must write the 0
    const unsigned blocks = needed < work.max_blocks ? (unsigned)needed : work.max_blocks;
    dot_blocks<<<blocks, BLOCK>>>(a, b, n, work.partials, work.tickets, out);
    CHECK(cudaGetLastError()); // a launch returns nothing, so ask whether it was accepted
}

// The rest of the file tries it out.

static size_t parse_length(int argc, char **argv)
{
    if (argc < 2)
        return 100000;
    const size_t digits = strspn(argv[1], "0123456789");
    if (argc > 2 || digits == 0 || digits > 18 || argv[1][digits] != '\0') {
        fprintf(stderr, "usage: dot [n], where n is a length of up to 18 digits, such as 2500\n");
        exit(2);
    }
    return strtoull(argv[1], NULL, 10);
}

// -3, -1, 1 or 3, at random. The signs mostly cancel, so every sum is a small whole number that a
// float holds exactly. No product is 0, so losing one or adding it twice changes the answer.
static float *make_vector(size_t n, uint64_t seed)
{
    float *vector = (float *)malloc(n * sizeof(float));
    if (vector == NULL && n > 0) {
        fprintf(stderr, "The host has no room for %zu floats\n", n);
        exit(2);
    }
    for (size_t i = 0; i < n; i++) {
        seed = seed * 6364136223846793005u + 1442695040888963407u; // Knuth's MMIX generator
        vector[i] = 2.0f * (float)(seed >> 62) - 3.0f;
    }
    return vector;
}

int main(int argc, char **argv)
{
    const size_t n = parse_length(argc, argv), bytes = n * sizeof(float);

    float *a, *b, *out;
    CHECK(cudaMalloc(&a, bytes));
    CHECK(cudaMalloc(&b, bytes));
    CHECK(cudaMalloc(&out, sizeof(float)));
    const struct workspace work = make_workspace();

    float *host_a = make_vector(n, 1), *host_b = make_vector(n, 2);
    CHECK(cudaMemcpy(a, host_a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(b, host_b, bytes, cudaMemcpyHostToDevice));

    float got;
    dot(work, a, b, n, out);
    CHECK(cudaMemcpy(&got, out, sizeof(float), cudaMemcpyDeviceToHost)); // waits for the kernel

    double want = 0.0;
    for (size_t i = 0; i < n; i++)
        want += (double)host_a[i] * host_b[i];
    const bool right = got == want; // data with fractions would round, and need a tolerance
    printf("n = %zu: GPU %.9g, CPU %.9g, %s\n", n, got, want, right ? "right" : "WRONG");

    free(host_a);
    free(host_b);
    free_workspace(work);
    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(out));
    return right ? 0 : 1;
}
