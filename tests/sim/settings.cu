// What sim.h offers to a harness: the measure of work and its limit, the counts of each line, and a
// smaller GPU.
#include "../../common/sim/sim.h"
#include "programs/check.h"

#include <cooperative_groups.h>

static __global__ void copy_strided(const int *in, int *out, int stride)
{
    const int value = in[threadIdx.x * stride];
    out[threadIdx.x] = value;
}
enum { LOAD_LINE = __LINE__ - 3 };

static __global__ void count_to(int *out, unsigned long long end)
{
    unsigned long long i = 0;
    while (i < end)
        i++;
    *out = 1;
}

static __global__ void wait_for_previous(int *flags)
{
    if (threadIdx.x > 0)
        return;
    while (blockIdx.x > 0 && !atomicAdd(&flags[blockIdx.x - 1], 0))
        continue;
    atomicExch(&flags[blockIdx.x], 1);
}

static __global__ void meet()
{
    cooperative_groups::this_cluster().sync();
}

static void start(const sim_settings &settings)
{
    sim_configure(&settings);
    sim_reset();
}

static void check_lines(int *in, int *out)
{
    start({});
    copy_strided<<<1, 32>>>(in, out, 4);
    CHECK(sim_counts().used_bytes == 256 && sim_counts().sectors == 16 + 4);
    size_t length;
    sim_line *lines = sim_lines(&length);
    CHECK(length == 2 && lines[0].number == LOAD_LINE && strstr(lines[0].file, "settings.cu"));
    CHECK(lines[0].counts.sectors == 16 && lines[1].counts.used_bytes == 128);
    free(lines);
}

static void check_work(int *in, int *out)
{
    start({});
    count_to<<<1, 1>>>(out, 100000);
    const uint64_t work = sim_counts().work;
    printf("work %llu\n", (unsigned long long)work);
    sim_settings settings = {};
    settings.most_work = work;
    start(settings);
    count_to<<<1, 1>>>(out, 100000);
    CHECK(sim_counts().work == work && !sim_counts().stopped);

    start(settings);
    count_to<<<1, 1>>>(out, ~0ull);
    CHECK(sim_counts().stopped == 1 && sim_counts().work < work + work / 100);
    copy_strided<<<1, 32>>>(in, out, 1000);
    CHECK(sim_counts().launches == 1 && !sim_counts().errors && !sim_counts().crashes);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);

    start(settings);
    meet<<<1 << 20, 32>>>();
    CHECK(sim_counts().stopped == 1 && sim_counts().work < 2 * work);
}

static uint64_t errors_in_chain(int *flags, unsigned blocks)
{
    sim_settings settings = {};
    settings.reverse = settings.quiet = true;
    start(settings);
    cudaMemset(flags, 0, blocks * sizeof *flags);
    wait_for_previous<<<blocks, 1024>>>(flags);
    return sim_counts().errors;
}

static void check_residency(int *flags)
{
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, wait_for_previous, 1024, 0);
    CHECK(blocks == 2);
    CHECK(errors_in_chain(flags, 2 * SIM_SMS) == 0);
    CHECK(errors_in_chain(flags, 2 * SIM_SMS + 1) == 1);
}

extern "C" unsigned sim_most_cluster_blocks; // what SIM_CLUSTER_BLOCKS sets

static void check_clusters(unsigned allowed)
{
    sim_settings settings = {};
    settings.quiet = true;
    sim_most_cluster_blocks = allowed;
    start(settings);
    cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    const cudaLaunchConfig_t config = {8, 32, 0, NULL, &cluster, 1};
    for (unsigned blocks = 2; blocks <= 8; blocks *= 2) {
        cluster.val.clusterDim = {blocks, 1, 1};
        int size = -1, clusters = -1;
        cudaOccupancyMaxPotentialClusterSize(&size, meet, &config);
        cudaOccupancyMaxActiveClusters(&clusters, meet, &config);
        CHECK(size == (int)allowed && (clusters > 0) == (blocks <= allowed));
        CHECK(cudaLaunchKernelEx(&config, meet) ==
              (blocks <= allowed ? cudaSuccess : cudaErrorInvalidClusterSize));
    }
}

int main()
{
    int *in, *out;
    cudaMalloc(&in, 128 * sizeof *in);
    cudaMalloc(&out, 32 * sizeof *out);
    cudaMemset(in, 0, 128 * sizeof *in);
    check_lines(in, out);
    check_work(in, out);
    check_residency(out);
    check_clusters(0);
    check_clusters(2);
    check_clusters(8);
    puts("finished");
}
