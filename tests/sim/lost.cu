// Reductions that lose inputs in different ways, for --explain: lost WAY N. Way 0 is right.
#include <stdio.h>
#include <stdlib.h>

#ifndef NUMBER
#define NUMBER float
#endif
#ifndef COMBINE
#define COMBINE(a, b) ((a) + (b))
#endif

enum { BLOCK = 64, BLOCKS = 4 };
enum way { RIGHT, ODD_ONES, SHORT_LOOP, ASSIGNS, SHORT_SHUFFLE, ONE_WARP };

static __global__ void reduce(const NUMBER *in, NUMBER *out, int n, int way)
{
    __shared__ NUMBER of_warp[BLOCK / 32];
    const int first = blockIdx.x * BLOCK + threadIdx.x, step = way == ODD_ONES ? 2 : 1;
    NUMBER mine = 0;
    for (int i = first * step; i < n - (way == SHORT_LOOP); i += BLOCKS * BLOCK * step)
        mine = way == ASSIGNS ? in[i] : COMBINE(mine, in[i]); // loads
    for (int d = way == SHORT_SHUFFLE ? 8 : 16; d > 0; d /= 2) {
        const NUMBER other = __shfl_down_sync(~0u, mine, d);
        mine = COMBINE(mine, other);
    }
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = mine; // stores
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = way == ONE_WARP ? of_warp[0] : COMBINE(of_warp[0], of_warp[1]);
}

int main(int, char **argv)
{
    const int n = atoi(argv[2]);
    NUMBER *in, *out, result = 0;
    cudaMallocManaged(&in, n * sizeof *in);
    cudaMallocManaged(&out, BLOCKS * sizeof *out);
    for (int i = 0; i < n; i++)
        in[i] = (NUMBER)(1 + i % 7);
    reduce<<<BLOCKS, BLOCK>>>(in, out, n, atoi(argv[1])); // launches
    cudaDeviceSynchronize();
    for (int i = 0; i < BLOCKS; i++)
        result = COMBINE(result, out[i]);
    printf("%g\n", (double)result);
}
