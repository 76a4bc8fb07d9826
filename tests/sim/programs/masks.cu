// Masks and widths that a GPU does not promise to honour.
#include "check.h"

__global__ void in_a_branch(int *x, int n)
{
    if (threadIdx.x < n)
        x[threadIdx.x] = __shfl_sync(__activemask(), 1, 0); // warning: warp-mask
}

__global__ void after_a_loop(int *x, int n)
{
    int sum = 0;
    for (int i = threadIdx.x; i < n; i += 32)
        sum += i;
    x[threadIdx.x] = __shfl_sync(__activemask(), sum, 0); // warning: warp-mask
}

__global__ void converged(int *x, int n)
{
    int sum = __shfl_sync(__activemask(), 1, 0);
    if (threadIdx.x < n)
        sum++;
    __syncwarp();
    x[threadIdx.x] = __shfl_sync(__activemask(), sum, 0);
}

// This works for whichever lanes are together.
__global__ void elects_a_leader(int *x, int n)
{
    if (threadIdx.x >= n)
        return;
    const unsigned lanes = __activemask(), leader = __ffs(lanes) - 1;
    const int first = threadIdx.x == leader ? atomicAdd(x, __popc(lanes)) : 0;
    x[1 + threadIdx.x] = __shfl_sync(lanes, first, leader);
}

__global__ void skips_syncwarp(int *x, int n)
{
    if (threadIdx.x < n) {
        x[threadIdx.x] = 1;
        __syncwarp(); // warning: warp-mask
    }
}

__global__ void returns_early(int *x, int n)
{
    if (threadIdx.x >= n)
        return;
    __syncwarp();
    if (threadIdx.x < 8) {
        x[threadIdx.x] = 1;
        __syncwarp(0xff);
    }
}

__global__ void mixed_votes(int *x, int n)
{
    if (threadIdx.x < n)
        x[threadIdx.x] = __all_sync(ALL, 1); // error: warp-mask
    else
        x[threadIdx.x] = __any_sync(ALL, 1);
}

__global__ void widths(int *x, int n)
{
    x[threadIdx.x] = __shfl_sync(ALL, 1, 0, 16);
    x[threadIdx.x] = __shfl_sync(ALL, 1, 0, n); // error: warp-mask
    x[threadIdx.x] = __shfl_sync(1.5f * n, 1, 0); // error: warp-mask
}

int main()
{
    void (*const kernels[])(int *, int) = {in_a_branch,    after_a_loop,  converged,   elects_a_leader,
                                           skips_syncwarp, returns_early, mixed_votes, widths};
    for (auto kernel : kernels)
        kernel<<<1, 32>>>(filled(33, 0), 20);
    puts("finished");
}
