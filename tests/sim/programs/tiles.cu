// Tiles of more than a warp: what their barrier orders, and what it does not.
#include "check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <nvtx3/nvToolsExt.h>
namespace cg = cooperative_groups;

static __global__ void sum_of_tiles(const int *in, int *total)
{
    __shared__ int slots[256];
    const auto block = cg::this_thread_block();
    const auto wide = cg::tiled_partition<128>(block);
    const auto narrow = cg::tiled_partition<64>(wide);
    const unsigned t = block.thread_rank();
    slots[t] = in[cg::this_grid().thread_rank()];
    wide.sync();
    const int sum = cg::reduce(narrow, slots[t ^ 127], cg::plus<int>());
    if (narrow.thread_rank() == 0)
        atomicAdd(total, sum);
}

static __global__ void reads_another_tile(int *out)
{
    __shared__ int slots[128];
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    slots[threadIdx.x] = 1;
    tile.sync();
    out[threadIdx.x] = slots[threadIdx.x % 64]; // error: race-shared
}

static __global__ void races_between_barriers(int *out)
{
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    tile.sync();
    if (threadIdx.x % 32 == 0)
        *out = threadIdx.x; // error: race-global
    tile.sync();
}

static __global__ void one_warp_stays_away()
{
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    if (threadIdx.x < 32)
        tile.sync(); // error: no-progress
}

int main()
{
    int *in = filled<int>(50 * 256, 0, 1), *out = filled<int>(128);
    nvtxRangePushA("sum");
    sum_of_tiles<<<50, dim3(16, 16)>>>(in, out);
    nvtxRangePop();
    CHECK(fetch(out) == 12799 * 6400);
    reads_another_tile<<<1, 128>>>(out);
    races_between_barriers<<<1, 64>>>(out);
    one_warp_stays_away<<<1, 64>>>();
    recover();
    puts("finished");
}
