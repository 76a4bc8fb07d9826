// Step 12's row dots, cut down to what a model needs: two rows, whole in the threads' registers.
#ifndef PAIRS_CUH
#define PAIRS_CUH

#include "products.cuh"

typedef wide<bf16> bf16x8;

enum { LOADS = 3 };        // per thread and row
enum { MAX_COLS = 16384 }; // as in struct reduce_model

// threadIdx.x counts along the rows. If a warp is enough for them, a block takes several pairs.
static inline dim3 block_for(product p)
{
    const unsigned warps = divide_up(p.cols, WARP * LOADS * bf16x8::WIDTH);
    return dim3(warps * WARP, warps == 1 ? 4 : 1);
}

// A warp past the last pair repeats it, and throws its sums away.
static inline __device__ unsigned own_pair(void)
{
    return blockIdx.x * blockDim.y + threadIdx.y;
}

// This thread's share of a row. Past the end of the row, it gets zeros.
static inline __device__ void load(bf16x8 (&to)[LOADS], const bf16 *row, unsigned cols)
{
    for (unsigned k = 0; k < LOADS; k++) {
        const unsigned i = k * blockDim.x + threadIdx.x;
        to[k] = i < cols / bf16x8::WIDTH ? ((const bf16x8 *)row)[i] : bf16x8{};
    }
}

// The thread whose threadIdx.x is 0 gets each of the sums over the threads of its pair.
template <unsigned N> static __device__ void add_across(float (&sums)[N])
{
    __shared__ float of_warp[N][MAX_BLOCK / WARP];
    for (unsigned n = 0; n < N; n++)
        sums[n] = warp_sum(sums[n]);
    if (blockDim.x == WARP)
        return;
    for (unsigned n = 0; n < N && threadIdx.x % WARP == 0; n++)
        of_warp[n][threadIdx.x / WARP] = sums[n];
    __syncthreads(); // every warp's sums are written before thread 0 reads them
    for (unsigned warp = 1; warp < blockDim.x / WARP && threadIdx.x == 0; warp++)
        for (unsigned n = 0; n < N; n++)
            sums[n] += of_warp[n][warp];
}

#endif
