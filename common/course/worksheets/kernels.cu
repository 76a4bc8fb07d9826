// Runs the code that the worksheets show, in the simulator. That code is in shown/.
#include "kernels.h"

enum { WARP = 32, SLOTS = 1024 };

// Room for the input of every question, with the output after it.
static float *device_floats(void)
{
    static float *memory;
    const struct sim_settings settings = {.quiet = true}; // the faults are the lesson
    sim_configure(&settings);
    if (memory == NULL)
        cudaMalloc(&memory, sizeof(float) * 2 * SLOTS);
    cudaMemset(memory, 0, sizeof(float) * 2 * SLOTS);
    sim_reset();
    return memory;
}

static __global__ void guarded_load(const float *a, unsigned n, float *seen)
{
    __shared__ float slots[MOST_THREADS];
    const unsigned t = threadIdx.x;
    {
#include "shown/guarded-load.inc"
    }
    if (blockIdx.x == gridDim.x - 1)
        seen[t] = slots[t];
}

void run_guarded_load(unsigned n, unsigned block, float slots[MOST_THREADS])
{
    float *const a = device_floats();
    guarded_load<<<(n + block - 1) / block, block>>>(a, n, a + SLOTS);
    cudaMemcpy(slots, a + SLOTS, block * sizeof(float), cudaMemcpyDeviceToHost);
}

static __global__ void strided_read(const float *global, unsigned lanes, unsigned first,
                                    unsigned stride)
{
    __shared__ float slots[SLOTS];
    const unsigned t = threadIdx.x;
    const float *const a = global != NULL ? global : slots;
    [[maybe_unused]] float x;
#include "shown/strided-read.inc"
}

struct sim_counts run_read(bool is_shared, unsigned lanes, unsigned first, unsigned stride)
{
    const float *const a = device_floats();
    strided_read<<<1, WARP>>>(is_shared ? NULL : a, lanes, first, stride);
    return sim_counts();
}

static __global__ void halving_tree(const float *a, float *partials)
{
    __shared__ float slots[WARP];
    const unsigned t = threadIdx.x;
    slots[t] = a[blockIdx.x * blockDim.x + t];
    __syncthreads();
#include "shown/halving-tree.inc"
    if (t == 0)
        partials[blockIdx.x] = slots[0];
}

void run_halving_tree(const float *a, unsigned block, float partials[TREE_BLOCKS])
{
    float *const memory = device_floats();
    cudaMemcpy(memory, a, sizeof(float) * TREE_BLOCKS * block, cudaMemcpyHostToDevice);
    halving_tree<<<TREE_BLOCKS, block>>>(memory, memory + SLOTS);
    cudaMemcpy(partials, memory + SLOTS, sizeof(float) * TREE_BLOCKS, cudaMemcpyDeviceToHost);
}
