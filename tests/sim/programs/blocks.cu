// Blocks that hand work to each other: tickets, locks, flags and grid barriers.
#include "check.h"
#include <cooperative_groups.h>

__device__ unsigned tickets[8];

// NVIDIA's usual form has no second fence, and resets the ticket with a plain store.
__global__ void one_fence(int *partials, int *out)
{
    __shared__ bool last;
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = 1;
        __threadfence();
        last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (last && threadIdx.x < gridDim.x)
        atomicAdd(out, partials[threadIdx.x]); // strict error: race-global
    if (last && threadIdx.x == 0)
        tickets[0] = 0;
}

enum fence { BY_ONE, BY_ALL, NONE, BLOCK_ONLY, TOO_EARLY };

// True in the last block to call it, after which that block may read what the others wrote.
__device__ bool is_last(unsigned *ticket, unsigned blocks, fence how)
{
    if (how == BY_ALL || (how == TOO_EARLY && threadIdx.x == 0))
        __threadfence();
    __syncthreads();
    bool last = false;
    if (threadIdx.x == 0) {
        if (how == BY_ONE)
            __threadfence();
        if (how == BLOCK_ONLY)
            __threadfence_block();
        last = atomicInc(ticket, blocks - 1) == blocks - 1;
        __threadfence();
    }
    return __syncthreads_or(last);
}

__global__ void ticket(int *rows, int *out, fence how)
{
    rows[blockIdx.x * 64 + threadIdx.x] = 1;
    if (!is_last(tickets, gridDim.x, how))
        return;
    for (unsigned i = threadIdx.x; i < gridDim.x * 64; i += 64) {
        if (how == NONE)
            atomicAdd(out, rows[i]); // error: race-global
        else if (how == BLOCK_ONLY)
            atomicSub(out, rows[i]); // error: race-global
        else if (how == TOO_EARLY)
            atomicXor(out, rows[i]); // error: race-global
        else
            atomicAdd(out, rows[i]);
    }
}

// Order passes through two tickets in turn.
__global__ void two_levels(int *rows, int *out)
{
    rows[blockIdx.x * 64 + threadIdx.x] = 2;
    if (is_last(&tickets[1 + blockIdx.x / 4], 4, BY_ONE) && is_last(tickets, 4, BY_ONE))
        for (unsigned b = 0; b < 16; b++)
            atomicAdd(out, rows[b * 64 + 63 - threadIdx.x]);
}

__global__ void locked(int *lock, int *out)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *out += 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void locked_without_fences(int *lock, int *out)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    *out += 1; // error: race-global
    atomicExch(lock, 0);
}

__device__ float atomicMax(float *address, float value)
{
    int old = *(int *)address;
    while (value > __int_as_float(old)) {
        const int assumed = old;
        if ((old = atomicCAS((int *)address, assumed, __float_as_int(value))) == assumed)
            break;
    }
    return __int_as_float(old);
}

__global__ void float_max(float *out)
{
    atomicMax(out, (float)(threadIdx.x % 7 + blockIdx.x));
}

// Each block waits for the one after it, and keeps its shared memory meanwhile.
__global__ void chain(volatile int *flags, int *sums)
{
    __shared__ int mine;
    const unsigned b = blockIdx.x;
    if (threadIdx.x == 1)
        mine = b;
    __syncthreads();
    if (threadIdx.x == 0) {
        while (b + 1 < gridDim.x && !flags[b + 1]) {
        }
        __threadfence();
        sums[b] = mine + (b + 1 < gridDim.x ? sums[b + 1] : 0);
        __threadfence();
        flags[b] = 1;
    }
}

__global__ void own_grid_barrier(int *arrived)
{
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) { // error: no-progress
        }
    }
    __syncthreads();
}

__global__ void syncthreads_is_not_for_grids(int *x)
{
    x[blockIdx.x] = -1; // error: race-global
    __syncthreads();
    x[2 + blockIdx.x] = x[1 - blockIdx.x]; // error: race-global
}

template <class T> __global__ void rotate(T *x, T *y, unsigned blocks)
{
    __shared__ T kept[256];
    const auto grid = cooperative_groups::this_grid();
    if (blockIdx.x >= blocks)
        return;
    kept[threadIdx.x] = x[grid.thread_rank()] = blockIdx.x;
    grid.sync(); // error: barrier-divergence, error: bad-launch
    y[grid.thread_rank()] =
        x[(grid.thread_rank() + 256) % (blocks * 256)] + kept[255 - threadIdx.x];
}

static void grid_barriers(void)
{
    int *x = filled(8192, 0), *y = filled(8192, 0);
    unsigned blocks = 32;
    void *arguments[] = {&x, &y, &blocks};
    CHECK(!cudaLaunchCooperativeKernel((void *)rotate<int>, 32, 256, arguments));
    CHECK(fetch(y + 256) == 3 && fetch(y + 8191) == 31);
    blocks = 2;
    cudaLaunchCooperativeKernel(rotate<int>, 3, 256, arguments, 0, 0);
    cudaLaunchCooperativeKernel(rotate<int>, 33, 256, arguments); // error: bad-launch
    CHECK(recover() == cudaErrorCooperativeLaunchTooLarge);
    rotate<<<2, 256>>>(x, y, 2);
    CHECK(recover() == cudaErrorLaunchFailure);
}

int main()
{
    int *rows = filled(1024, 0), *out = filled(1, 0);
    float *largest = filled(1, 0.0f);
    one_fence<<<8, 64>>>(rows, out);
    ticket<<<4, 64>>>(rows, out, BY_ONE);
    ticket<<<4, 64>>>(rows, out, BY_ALL);
    two_levels<<<16, 64>>>(rows, out);
    locked<<<16, 256>>>(filled(1, 0), out);
    CHECK(fetch(out) == 8 + 256 + 256 + 2048 + 4096);
    float_max<<<4, 64>>>(largest);
    chain<<<10, 64>>>(filled(10, 0), rows);
    own_grid_barrier<<<8, 1024>>>(filled(1, 0));
    CHECK(fetch(largest) == 9 && fetch(rows) == 45 && recover() == cudaSuccess);

    for (fence how = NONE; how <= TOO_EARLY; how = fence(how + 1))
        ticket<<<4, 64>>>(rows, out, how);
    locked_without_fences<<<2, 1>>>(filled(1, 0), out);
    syncthreads_is_not_for_grids<<<2, 1>>>(rows);
    own_grid_barrier<<<9, 1024>>>(filled(1, 0));
    CHECK(recover() == cudaErrorLaunchTimeout);
    grid_barriers();
    puts("finished");
}
