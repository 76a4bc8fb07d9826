// CUB's reductions and scans for a warp and for a block. Only what CUB defines is printed.
#include "rows.h"

#include <cub/cub.cuh>

template <class Collective> static __device__ Collective fresh(int which = 0)
{
    __shared__ typename Collective::TempStorage room[32];
    return Collective(room[which]);
}

template <class T, int Size> static __device__ cub::WarpReduce<T, Size> warp(int t)
{
    return fresh<cub::WarpReduce<T, Size>>(t / Size);
}

template <class Collective> static __device__ Collective block()
{
    __shared__ typename Collective::TempStorage room;
    return Collective(room);
}

template <class T> static __device__ T in_first(bool is_first, T value)
{
    return is_first ? value : 0;
}

struct Running {
    int total;
    __device__ int operator()(int aggregate)
    {
        const int before = total;
        total += aggregate;
        return before;
    }
};

enum form { INCLUSIVE, EXCLUSIVE, COMPOSED, FROM_A_START, ARRAYS, COMPOSED_ARRAYS, CARRIED };

template <int Size> static __device__ int scan(int t, form how)
{
    auto scanner = block<cub::BlockScan<int, Size>>();
    int out = 0, total = 0, items[3] = {map_of(t), map_of(t + 1), map_of(t + 5)};
    Running running = {1000};
    if (how == INCLUSIVE)
        scanner.InclusiveSum(t, out);
    if (how == EXCLUSIVE)
        scanner.ExclusiveSum(t, out, total);
    if (how == COMPOSED)
        scanner.InclusiveScan(map_of(t), out, Compose(), total);
    if (how == FROM_A_START)
        scanner.ExclusiveScan(map_of(t), out, map_of(7), Compose(), total);
    if (how == ARRAYS)
        scanner.ExclusiveSum(items, items, total);
    if (how == COMPOSED_ARRAYS)
        scanner.InclusiveScan(items, items, Compose());
    for (int round = 0; how == CARRIED && round < 2; round++) {
        scanner.ExclusiveSum(t, out, running);
        __syncthreads();
    }
    return out + 3 * total +
           (how == ARRAYS || how == COMPOSED_ARRAYS ? items[0] + 2 * items[2] : 0);
}

// The order of every operation shows in these.
template <int Size, cub::BlockScanAlgorithm Algorithm> static __device__ int scan_order(int t)
{
    auto scanner = block<cub::BlockScan<int, Size, Algorithm>>();
    int out[4], total[2], items[3] = {t, 2 * t, 5};
    Running running = {1000};
    scanner.InclusiveScan(t, out[0], Telltale(), total[0]);
    __syncthreads();
    scanner.ExclusiveScan(t, out[1], 77, Telltale(), total[1]);
    __syncthreads();
    scanner.InclusiveScan(t, out[2], Telltale(), running);
    __syncthreads();
    scanner.ExclusiveScan(t, out[3], Telltale(), running);
    __syncthreads();
    scanner.InclusiveScan(items, items, 9, Telltale());
    __syncthreads();
    scanner.ExclusiveScan(items, items, Telltale(), running);
    return out[0] + 2 * out[1] + 3 * out[2] + 4 * out[3] + total[0] + 2 * total[1] + items[2];
}

template <int Size, cub::BlockReduceAlgorithm Algorithm>
static __device__ double reduce_order(int t)
{
    auto reducer = block<cub::BlockReduce<int, Size, Algorithm>>();
    int items[4] = {t, 3, 2 * t, 1};
    const int all = reducer.Reduce(items, Telltale());
    __syncthreads();
    const int some = reducer.Reduce(t, Telltale(), Size * 2 / 3);
    const float sum = block<cub::BlockReduce<float, Size, Algorithm>>().Sum(uneven(t));
    return all + 10007.0 * some + sum;
}

template <cub::BlockLoadAlgorithm Load, cub::BlockStoreAlgorithm Store>
static __device__ int load_and_store(int t)
{
    __shared__ int data[192];
    int items[3];
    for (int i = t; i < 192; i += 64)
        data[i] = i;
    __syncthreads();
    block<cub::BlockLoad<int, 64, 3, Load>>().Load(data, items, 170, -1);
    const int loaded = items[0] + 3 * items[1] + 5 * items[2];
    items[1] += t;
    __syncthreads();
    block<cub::BlockStore<int, 64, 3, Store>>().Store(data, items, 150);
    __syncthreads();
    return loaded + 10000 * (data[t] + 2 * data[t + 128]);
}

static __device__ float sum_of_array(int t)
{
    float items[7];
    for (int i = 0; i < 7; i++)
        items[i] = uneven(t + 101 * i);
    return block<cub::BlockReduce<float, 64>>().Sum(items);
}

static __device__ int argmax(int t)
{
    typedef cub::KeyValuePair<int, float> Entry;
    return block<cub::BlockReduce<Entry, 96>>().Reduce(Entry(t, t % 40), cub::ArgMax()).key;
}

static __device__ int warp_scan(int t)
{
    int inclusive, exclusive, total;
    auto scanner = fresh<cub::WarpScan<int, 16>>(t / 16);
    scanner.InclusiveScan(map_of(t), inclusive, Compose());
    scanner.ExclusiveSum(t, exclusive, total);
    return inclusive + exclusive + total;
}

int main()
{
    ROW(64, in_first(t % 32 == 0, warp<float, 32>(t).Sum(uneven(t))));
    ROW(32, in_first(t % 8 == 0, warp<int, 8>(t).Reduce(t, Telltale())));
    FIRST(32, warp<int, 32>(t).Sum(t, 11));
    FIRST(32, warp<int, 32>(t).Reduce(map_of(t), Compose(), 21));
    FIRST(256, block<cub::BlockReduce<float, 256>>().Sum(uneven(t)));
    FIRST(100, block<cub::BlockReduce<int, 100>>().Reduce(t, Telltale()));
    FIRST(20, block<cub::BlockReduce<int, 20>>().Sum(t));
    FIRST(128, block<cub::BlockReduce<int, 128>>().Sum(t, 45));
    FIRST(128, block<cub::BlockReduce<int, 128>>().Sum(t, 500));
    FIRST(64, block<cub::BlockReduce<int, 64>>().Reduce(t % 9, cuda::maximum<>()));
    FIRST(64, sum_of_array(t));
    FIRST(96, argmax(t));
    ROW(64, scan<64>(t, INCLUSIVE));
    ROW(100, scan<100>(t, EXCLUSIVE));
    ROW(20, scan<20>(t, COMPOSED));
    ROW(128, scan<128>(t, COMPOSED));
    ROW(128, scan<128>(t, FROM_A_START));
    ROW(64, scan<64>(t, ARRAYS));
    ROW(64, scan<64>(t, COMPOSED_ARRAYS));
    ROW(64, scan<64>(t, CARRIED));
    ROW(32, warp_scan(t));
    FIRST(7, warp<int, 7>(t).Reduce(t, Telltale()));
    FIRST(100, reduce_order<100, cub::BLOCK_REDUCE_WARP_REDUCTIONS>(t));
    FIRST(20, reduce_order<20, cub::BLOCK_REDUCE_RAKING>(t));
    FIRST(100, reduce_order<100, cub::BLOCK_REDUCE_RAKING>(t));
    FIRST(256, reduce_order<256, cub::BLOCK_REDUCE_RAKING>(t));
    FIRST(70, reduce_order<70, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>(t));
    FIRST(256, reduce_order<256, cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>(t));
    ROW(32, scan_order<32, cub::BLOCK_SCAN_RAKING>(t));
    ROW(70, scan_order<70, cub::BLOCK_SCAN_RAKING>(t));
    ROW(128, scan_order<128, cub::BLOCK_SCAN_RAKING_MEMOIZE>(t));
    ROW(96, scan_order<96, cub::BLOCK_SCAN_WARP_SCANS>(t));
    ROW(64, load_and_store<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_STRIPED>(t));
    ROW(64, load_and_store<cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_TRANSPOSE>(t));
    ROW(64, load_and_store<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_VECTORIZE>(t));
}
