// CUB's classes as programs use them, and their hazards. tests/sim/agreement has their exact results.
#include "check.h"

#include <cub/cub.cuh>
#include <cuda/functional>
#include <cuda/std/limits>

enum { BLOCK = 128, ITEMS = 4 };
typedef cub::BlockReduce<float, BLOCK> Reduce;
typedef cub::BlockScan<int, BLOCK> Scan;

// The maximum and then the sum, as in a softmax.
static __global__ void twice(const float *in, int n, float *out)
{
    __shared__ Reduce::TempStorage storage;
    const float lowest = cuda::std::numeric_limits<float>::lowest();
    const float x = threadIdx.x < n ? in[threadIdx.x] : lowest;
    const float most = Reduce(storage).Reduce(x, cuda::maximum<>{});
    __syncthreads();
    const float sum = Reduce(storage).Sum(x, n);
    if (threadIdx.x == 0)
        *out = sum + 1000 * most;
}

static __global__ void every_thread_takes_the_result(float *out)
{
    out[threadIdx.x] = Reduce().Sum(1.0f);
}

static __global__ void in_a_branch(float *out)
{
    __shared__ Reduce::TempStorage storage;
    if (threadIdx.x < 64)
        out[threadIdx.x] = Reduce(storage).Sum(1.0f); // warning: barrier-divergence, error: uninit-shared
}

static __global__ void reduces_twice(float *out)
{
    __shared__ Reduce::TempStorage storage;
    const float x = Reduce(storage).Sum(1.0f);
    out[threadIdx.x] = Reduce(storage).Sum(x); // error: race-shared
}

static __global__ void scans_twice(int *out)
{
    __shared__ Scan::TempStorage storage;
    int x = 1;
    Scan(storage).InclusiveSum(x, x);
    Scan(storage).InclusiveSum(x, out[threadIdx.x]); // error: race-shared
}

struct Carry {
    int total;
    __device__ int operator()(int tile_total)
    {
        total += tile_total;
        return total - tile_total;
    }
};

static __global__ void scan_of_tiles(int *data, int n)
{
    typedef cub::BlockLoad<int, BLOCK, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE> Load;
    typedef cub::BlockStore<int, BLOCK, ITEMS, cub::BLOCK_STORE_TRANSPOSE> Store;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
        Store::TempStorage store;
    } storage;
    Carry carry = {0};
    for (int first = 0; first < n; first += BLOCK * ITEMS) {
        int items[ITEMS];
        Load(storage.load).Load(data + first, items, n - first, 0);
        __syncthreads();
        Scan(storage.scan).ExclusiveSum(items, items, carry);
        __syncthreads();
        Store(storage.store).Store(data + first, items, n - first);
        __syncthreads();
    }
}

static __global__ void in_three_dimensions(const float *in, int *out)
{
    typedef cub::KeyValuePair<int, double> Entry;
    const int t = (threadIdx.z * 5 + threadIdx.y) * 8 + threadIdx.x;
    const Entry least = cub::BlockReduce<Entry, 8, cub::BLOCK_REDUCE_RAKING, 5, 3>().Reduce(
        Entry(t, fabsf(in[t] - 77)), cub::ArgMin());
    cub::BlockScan<int, 8, cub::BLOCK_SCAN_RAKING, 5, 3>().ExclusiveScan(
        t == 0 ? least.key : 1, out[t], 0, [](int a, int b) { return a + b; });
}

static __global__ void old_names(const float *in, float *out)
{
    float items[ITEMS];
    cub::LoadDirectStriped<32>(threadIdx.x, in, items);
#if CUB_VERSION < 300000
    const auto most = cub::Max();
#else
    const auto most = cuda::maximum<>();
#endif
    __shared__ cub::WarpReduce<float>::TempStorage storage;
    const float x = cub::WarpReduce<float>(storage).Reduce(items[ITEMS - 1], most);
    if (threadIdx.x == 0)
        *out = x;
}

int main()
{
    float *in = filled<float>(BLOCK, 0, 1), *out = filled<float>(BLOCK);
    int *numbers = filled<int>(1200, 2);
    twice<<<1, BLOCK>>>(in, 100, out);
    CHECK(fetch(out) == 4950 + 99000);
    every_thread_takes_the_result<<<1, BLOCK>>>(out);
    CHECK(fetch(out) == BLOCK && fetch(out + 1) != BLOCK);
    scan_of_tiles<<<1, BLOCK>>>(numbers, 1199);
    CHECK(fetch(numbers + 700) == 1400 && fetch(numbers + 1198) == 2396 && fetch(numbers + 1199) == 2);
    in_three_dimensions<<<1, dim3(8, 5, 3)>>>(in, numbers);
    CHECK(fetch(numbers + 119) == 77 + 118);
    old_names<<<1, 32>>>(in, out);
    CHECK(fetch(out) == BLOCK - 1);

    reduces_twice<<<1, BLOCK>>>(out);
    scans_twice<<<1, BLOCK>>>(numbers);
    in_a_branch<<<1, BLOCK>>>(out);
    cudaDeviceSynchronize();
    puts("finished");
}
