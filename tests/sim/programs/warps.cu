// Shuffles, votes, barriers and cooperative groups, used rightly and wrongly.
#include "check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__global__ void shuffles()
{
    const int t = threadIdx.x, lane = t % 32;
    CHECK(__shfl_sync(ALL, t, 9, 8) == t / 8 * 8 + 1);
    CHECK(__shfl_up_sync(ALL, 1.0 * t, 2, 16) == (t % 16 < 2 ? t : t - 2));
    CHECK(__shfl_down_sync(ALL, 1ll << t % 60, 3) == 1ll << (lane > 28 ? t : t + 3) % 60);
    CHECK(__shfl_xor_sync(ALL, (char)t, 8, 8) == (t & 8 ? t - 8 : t));
    CHECK(__ballot_sync(ALL, lane < 4) == 15 && __any_sync(ALL, lane == 3) &&
          !__all_sync(ALL, lane));
    CHECK(__match_any_sync(ALL, lane / 16) == 0xffffu << lane / 16 * 16);
    CHECK(__reduce_add_sync(ALL, lane) == 496 && __reduce_min_sync(ALL, -lane) == -31);
    CHECK(__syncthreads_count(t < 40) == 40 && __syncthreads_or(t == 63));
    CHECK(__syncthreads_and(1) && !__syncthreads_and(t));
    const unsigned odd = __ballot_sync(ALL, t % 2);
    if (t % 2) {
        CHECK(__activemask() == odd && __shfl_xor_sync(odd, t, 2) == (t ^ 2));
        const cg::coalesced_group active = cg::coalesced_threads();
        CHECK(active.size() == 16 && active.shfl(lane, 1) == 3);
    }
    CHECK(__activemask() == ALL);
    if (lane < 16) // since Volta, the two halves may meet on different lines
        CHECK(__shfl_xor_sync(ALL, t, 16) == t + 16);
    else
        CHECK(__shfl_xor_sync(ALL, t, 16) == t - 16);
    if (lane > 20)
        return;
    CHECK(__ballot_sync(ALL, 1) == 0x1fffff);
    CHECK(cg::reduce(cg::coalesced_threads(), 1, cg::plus<int>()) == 21);
}

__device__ int group_sum(cg::thread_group group, int *slots, int value)
{
    const int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        slots[rank] = value;
        group.sync();
        if (rank < half)
            value += slots[rank + half];
        cg::sync(group);
    }
    return value;
}

__global__ void groups()
{
    __shared__ int slots[64];
    const auto block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
    const int t = block.thread_rank();
    CHECK(cg::reduce(warp, t, cg::greater<int>()) == (t | 31) && tile.meta_group_size() == 4);
    CHECK(cg::inclusive_scan(tile, 1) == t % 8 + 1 && cg::exclusive_scan(tile, 2) == t % 8 * 2);
    CHECK(tile.ballot(t % 8 == 1) == 2 && tile.shfl_down(make_int3(0, 0, t), 8).z == t);
    CHECK(group_sum(block, slots, 1) == 64 || t);
    CHECK(group_sum(cg::tiled_partition(block, 16), slots + t / 16 * 16, 1) == 16 || t % 16);
}

__global__ void mask_names_a_lane_at_a_barrier(int *x)
{
    if (threadIdx.x < 16)
        x[threadIdx.x] = __shfl_xor_sync(ALL, 1, 1); // error: warp-mask
    __syncthreads();
}

__global__ void caller_not_in_mask()
{
    __syncwarp(0xffff); // error: warp-mask
}

__global__ void source_outside_mask()
{
    if (threadIdx.x < 16)
        __shfl_down_sync(0xffff, 1, 8); // warning: warp-mask
}

__global__ void source_has_exited()
{
    if (threadIdx.x >= 20)
        return;
    __shfl_down_sync(ALL, 1, 16); // warning: warp-mask
}

__device__ void meet()
{
    __syncthreads(); // error: barrier-divergence
}

__device__ __noinline__ void meet_apart()
{
    __syncthreads(); // error: barrier-divergence
}

__global__ void barrier_in_both_branches(int *x)
{
    if (threadIdx.x < 32) {
        meet();
        meet_apart();
    } else {
        meet();
        x[threadIdx.x] = 1;
        meet_apart();
    }
}

__global__ void barrier_in_uneven_loop(int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        __syncthreads(); // error: barrier-divergence
    __syncthreads(); // warning: barrier-divergence
}

__global__ void early_return(unsigned n)
{
    if (threadIdx.x >= n)
        return;
    __syncthreads(); // warning: barrier-divergence
}

__global__ void syncwarp_leaves_a_reader_out(int *x)
{
    x[1 + threadIdx.x] = x[0];
    if (threadIdx.x != 1)
        __syncwarp(0xd);
    if (threadIdx.x == 3)
        x[0] = 99; // error: race-global
}

int main()
{
    int *x = filled(64, 0);
    shuffles<<<1, 64>>>();
    groups<<<2, dim3(16, 4)>>>();
    mask_names_a_lane_at_a_barrier<<<1, 32>>>(x);
    caller_not_in_mask<<<1, 32>>>();
    source_outside_mask<<<1, 32>>>();
    source_has_exited<<<1, 32>>>();
    barrier_in_both_branches<<<1, 64>>>(x);
    barrier_in_uneven_loop<<<1, 64>>>(100);
    early_return<<<1, 64>>>(50);
    syncwarp_leaves_a_reader_out<<<1, 4>>>(x);
    puts("finished");
}
