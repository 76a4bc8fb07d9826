// A cluster of gridDim.y blocks shares a row: its parts, its exchange, and its launch.
#ifndef CLUSTER_CUH
#define CLUSTER_CUH

#include "../shared/rows.cuh"
#include "../shared/summary.cuh"

#include <cooperative_groups.h>

enum { MAX_CLUSTER = 16 };

// Limits a kernel's registers, so that a multiprocessor can hold two blocks of that size.
#if __CUDA_ARCH__ >= 900
#define TWO_PER_SM(threads) __launch_bounds__(threads, 2)
#else // some older GPUs lack the threads for that
#define TWO_PER_SM(threads) __launch_bounds__(MAX_BLOCK)
#endif

// Each block takes this many neighbouring columns: a multiple of 64, so that it suits wide loads.
static inline __host__ __device__ size_t part_length(size_t cols, unsigned blocks)
{
    return divide_up(cols, 64 * blocks) * 64;
}

// This block's part of its row, which has up to `length` columns. blockIdx.y is its rank in the
// cluster.
template <class V, class T> static __device__ row<V> own_part(matrix<T> m, size_t length)
{
    const size_t start = min(blockIdx.y * length, m.cols);
    return {(const V *)&m.in[blockIdx.x * m.in_stride + start],
            (V *)&m.out[blockIdx.x * m.out_stride + start],
            (ptrdiff_t)(min(length, m.cols - start) / V::WIDTH)};
}

// Tells the cluster that this block has started. It does not wait: cluster_join does that.
static inline __device__ void announce_start(void)
{
#if __CUDA_ARCH__ >= 900
    if (gridDim.y > 1)
        __cluster_barrier_arrive_relaxed();
#endif
}

// Every thread passes its block's summary, and gets the cluster's.
static inline __device__ summary cluster_join(summary own)
{
    if (gridDim.y == 1)
        return own;
#if __CUDA_ARCH__ >= 900
    __shared__ summary of_block[MAX_CLUSTER];
    const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    const unsigned lane = threadIdx.x % WARP;
    __cluster_barrier_wait(); // every block has started, so its shared memory exists
    if (threadIdx.x < gridDim.y)
        *cluster.map_shared_rank(&of_block[blockIdx.y], threadIdx.x) = own;
    cluster.sync(); // every summary has arrived before any is read, and before any block ends
    return warp_join(lane < gridDim.y ? of_block[lane] : no_elements());
#else
    __trap(); // this GPU has no clusters
    return own;
#endif
}

// As many blocks as are wanted, if a cluster can have them. A whole H100 allows 16, but a partition
// of one may allow 2, or none. A block by itself needs no cluster, so the result is at least 1.
template <class Kernel> static unsigned cluster_size(Kernel kernel, size_t wanted, unsigned block)
{
    int most = 0;
#if CUDART_VERSION >= 12000 // older toolkits lack some or all of the calls for clusters
    if (wanted > 1) {
        const cudaLaunchConfig_t config = {dim3(MAX_CLUSTER), dim3(block), 0, NULL, NULL, 0};
        cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1); // over 8
        if (cudaOccupancyMaxPotentialClusterSize(&most, kernel, &config) != cudaSuccess)
            cudaGetLastError(); // we can do without
    }
#endif
    return max(min(wanted, (size_t)min(most, (int)MAX_CLUSTER)), (size_t)1);
}

// The kernel gets the matrix, and the length of a block's part.
template <class Kernel, class T>
static void launch_clusters(struct launch on, Kernel kernel, matrix<T> m, unsigned blocks,
                            unsigned block)
{
    const size_t length = part_length(m.cols, blocks);
    if (blocks == 1) {
        kernel<<<m.rows, block, 0, on.stream>>>(m, length);
        return;
    }
#if CUDART_VERSION >= 12000
    cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {1, blocks, 1};
    const cudaLaunchConfig_t config = {
        dim3(m.rows, blocks), dim3(block), 0, on.stream, &cluster, 1};
    cudaLaunchKernelEx(&config, kernel, m, length);
#endif
}

#endif
