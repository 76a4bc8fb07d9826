// Shuffles, votes and cooperative groups.
#include "rows.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

#ifdef __clang_analyzer__ // clang-tidy's own CUDA headers lack these
__device__ int __reduce_add_sync(unsigned mask, int value);
__device__ unsigned __reduce_max_sync(unsigned mask, unsigned value);
#endif

template <unsigned Size> static __device__ cg::thread_block_tile<Size> tile()
{
    __shared__ cg::block_tile_memory<MOST_THREADS> room;
    return cg::tiled_partition<Size>(cg::this_thread_block(room));
}

static __device__ cg::coalesced_group thirds(int t)
{
    return cg::labeled_partition(tile<32>(), t % 3);
}

static __device__ int all_match(int value)
{
    int same;
    return (int)(__match_all_sync(~0u, value, &same) >> 16) + same;
}

// Each tile passes values round in shared memory, and the tiles do so a different number of times.
static __device__ int pass_round(int t)
{
    __shared__ int slots[MOST_THREADS];
    const auto mine = tile<64>();
    int value = t;
    for (unsigned round = 0; round <= mine.meta_group_rank(); round++) {
        slots[t] = value;
        mine.sync();
        value = slots[t ^ 33] + 1;
        mine.sync();
    }
    return value;
}

int main()
{
    ROW(32, __shfl_sync(~0u, t, -3));
    ROW(32, __shfl_sync(~0u, t, 3 * t, 8));
    ROW(32, __shfl_up_sync(~0u, t, 3, 16));
    ROW(32, __shfl_up_sync(~0u, t, 33));
    ROW(32, __shfl_down_sync(~0u, t, 5, 4));
    ROW(32, __shfl_down_sync(~0u, 0.5 * t, t));
    ROW(32, __shfl_down_sync(~0u, t, 32));
    ROW(32, __shfl_xor_sync(~0u, t, 12, 8));
    ROW(32, __shfl_xor_sync(~0u, (long long)t << 40, 37));
    ROW(32, __shfl_xor_sync(~0u, t, 1, 1));
    ROW(40, __ballot_sync(~0u, t % 3));
    ROW(40, __all_sync(~0u, t > 31) + 2 * __any_sync(~0u, t == 2) + 4 * __uni_sync(~0u, t > 3));
    ROW(32, __match_any_sync(~0u, t % 4 ? 0.0f : -0.0f));
    ROW(64, all_match(t < 40));
    ROW(32, __reduce_add_sync(t < 8 ? 0xffu : ~0xffu, 0x7fffff00 + t));
    ROW(32, __reduce_max_sync(~0u, (unsigned)(t - 3)));
    ROW(40, __syncthreads_count(t % 3) + 100 * __syncthreads_and(t) + 200 * __syncthreads_or(-t));

    ROW(32, tile<8>().shfl(t, 11) + 100 * tile<8>().shfl_xor(t, 5));
    ROW(32, tile<8>().shfl_down(t, 3) + 100 * tile<8>().shfl_up(t, 2));
    ROW(32, tile<8>().ballot(t % 3) + 1000 * tile<4>().match_any(t / 2));
    ROW(32, cg::inclusive_scan(tile<32>(), t, Telltale()));
    ROW(32, cg::exclusive_scan(tile<16>(), t, Telltale()));
    ROW(32, cg::reduce(tile<16>(), t, Telltale()));
    ROW(32, cg::reduce(tile<32>(), uneven(t), cg::plus<float>()));
    ROW(32, cg::reduce(tile<4>(), t % 5 ? (float)t : NAN, cg::less<float>()));
    ROW(32, cg::reduce(tile<4>(), t % 5 ? (float)t : NAN, cg::greater<float>()));
    ROW(32, cg::inclusive_scan(thirds(t), t, Telltale()));
    ROW(32, cg::reduce(thirds(t), t, Telltale()));
    ROW(32, cg::reduce(cg::binary_partition(tile<32>(), t % 2 == 0), t, Telltale()));
    ROW(32, thirds(t).shfl_down(t, 2) + 100 * thirds(t).thread_rank());
    ROW(32, thirds(t).ballot(t % 2));
    ROW(32,
        thirds(t).meta_group_rank() + 10 * thirds(t).meta_group_size() + 100 * thirds(t).size());
    ROW(32, cg::binary_partition(tile<8>(), t > 10).meta_group_rank() +
                10 * cg::binary_partition(tile<8>(), t > 10).meta_group_size());
    ROW(32, cg::reduce(cg::labeled_partition(tile<32>(), 0), t, Telltale()));
    ROW(32, cg::exclusive_scan(thirds(t), t, Telltale()));
    ROW(32, cg::tiled_partition(thirds(t), 4).shfl_up(t, 1));
    ROW(40, cg::tiled_partition(cg::this_thread_block(), 16).size());

    ROW(128, cg::reduce(tile<64>(), t, Telltale()));
    ROW(256, cg::reduce(tile<256>(), uneven(t), cg::plus<float>()));
    ROW(128, cg::inclusive_scan(tile<128>(), t, Telltale()));
    ROW(128, cg::exclusive_scan(tile<128>(), t, Telltale()));
    ROW(128, cg::exclusive_scan(tile<64>(), t));
    ROW(128, tile<64>().shfl(t, 40) + 1000 * tile<64>().any(t == 70) + 2000 * tile<64>().all(t));
    ROW(128, cg::tiled_partition<16>(tile<64>()).meta_group_rank() + 10 * tile<64>().thread_rank());
    ROW(256, pass_round(t));
    ROW(128, cg::reduce(cg::tiled_partition<128>(cg::this_thread_block()), t, cg::greater<int>()));
}
