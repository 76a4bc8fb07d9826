// Which launches a GPU accepts, and how many blocks and clusters fit on it at once.
#include "runtime.h"

enum { SHARED_UNIT = 128, PORTABLE_CLUSTER = 8 };

size_t sim_most_dynamic_bytes(const struct kernel *kernel)
{
    if (kernel->dynamic_bytes >= 0)
        return (size_t)kernel->dynamic_bytes;
    const size_t usual = SIM_STATIC_SHARED_BYTES;
    return kernel->static_bytes < usual ? usual - kernel->static_bytes : 0;
}

static unsigned blocks_per_sm(size_t threads, size_t shared_bytes)
{
    const size_t taken = roundup(shared_bytes + RESERVED_SHARED_BYTES, (size_t)SHARED_UNIT);
    const size_t room = sim_most_shared_bytes() + RESERVED_SHARED_BYTES;
    const size_t blocks = MIN(SIM_THREADS_PER_SM / roundup(threads, (size_t)WARP), room / taken);
    return MIN((unsigned)blocks, SIM_BLOCKS_PER_SM);
}

cudaError_t sim_occupancy(int *blocks, const void *kernel, int threads, size_t shared_bytes)
{
    const struct kernel *k = sim_kernel_at(kernel);
    if (threads <= 0)
        return sim_set_error(cudaErrorInvalidValue);
    const bool fits = threads <= MOST_THREADS && shared_bytes <= sim_most_dynamic_bytes(k);
    *blocks = fits ? (int)blocks_per_sm((size_t)threads, k->static_bytes + shared_bytes) : 0;
    return cudaSuccess;
}

// The launch's own size, or else the kernel's; all 0 if neither has one.
static struct sim_dim cluster_of(const struct kernel *k, const struct sim_launch *l)
{
    return l->cluster.x || l->cluster.y || l->cluster.z ? l->cluster : k->cluster;
}

// Whole clusters, and at least one: the simulated GPU is small, but takes what an H100 takes.
static unsigned resident_blocks(const struct kernel *k, const struct sim_launch *l)
{
    const unsigned size = (unsigned)volume(cluster_of(k, l));
    const unsigned blocks = sim_options.sms * blocks_per_sm((size_t)volume(l->block),
                                                            k->static_bytes + l->shared_bytes);
    return !size ? blocks : blocks < size ? size : blocks - blocks % size;
}

// The occupancy calls answer for a cluster that is only too large, but a launch fails.
static struct rule check_cluster(const struct kernel *k, const struct sim_launch *l, bool launching)
{
    const struct sim_dim c = cluster_of(k, l);
    const double blocks = volume(c);
    const struct rule rules[] = {
        {!c.x && !c.y && !c.z, NULL, NULL},
        {blocks == 0, "its clusters are empty",
         "Set clusterDim's x, y and z, with 1 for a side that is unused."},
        {k->cluster.x && memcmp(&c, &k->cluster, sizeof c) != 0,
         "the kernel's __cluster_dims__ are different",
         "Give the cluster's size in one place only."},
        {c.x && c.y && c.z && (l->grid.x % c.x || l->grid.y % c.y || l->grid.z % c.z),
         "the grid is not a whole number of clusters",
         "The grid counts blocks, not clusters: round each side up to a multiple of the "
         "cluster's."},
        {blocks > 1 && !sim_offers_clusters(), "this GPU has no clusters",
         "Ask for cudaDevAttrClusterLaunch first, and keep a plain kernel for cards before compute "
         "capability 9.0."},
        {blocks > (double)PORTABLE_CLUSTER && !k->non_portable, "a cluster has at most 8 blocks",
         "Use a smaller cluster. An H100 takes 16 once the kernel has "
         "cudaFuncAttributeNonPortableClusterSizeAllowed."},
        {!launching, NULL, NULL},
        {blocks > (double)MOST_CLUSTER_BLOCKS, "no cluster has more than 16 blocks",
         "Use a smaller cluster, and let each block loop over its share."},
        {blocks > sim_most_cluster_blocks, "this GPU has no room for a cluster of that size",
         "Ask cudaOccupancyMaxPotentialClusterSize, and launch without clusters if it gives 0."},
        {k->most_cluster_blocks && blocks > k->most_cluster_blocks,
         "the kernel's __launch_bounds__ allow fewer blocks",
         "Use a smaller cluster, or raise the third bound."},
        {true, NULL, NULL}};
    return first_broken(rules);
}

cudaError_t sim_cluster_occupancy(int *size, int *clusters, const void *kernel, struct sim_launch l)
{
    const struct kernel *k = sim_kernel_at(kernel);
    if (volume(l.grid) == 0 || volume(l.block) == 0)
        return sim_set_error(cudaErrorInvalidValue);
    if (check_cluster(k, &l, false).why)
        return sim_set_error(cudaErrorInvalidClusterSize);
    const double blocks = volume(cluster_of(k, &l));
    const bool fits =
        volume(l.block) <= k->most_threads && l.shared_bytes <= sim_most_dynamic_bytes(k);
    const unsigned most = !sim_offers_clusters() ? 1
                          : k->non_portable      ? MOST_CLUSTER_BLOCKS
                                                 : PORTABLE_CLUSTER;
    *size = fits ? (int)MIN(most, sim_most_cluster_blocks) : 0;
    *clusters = blocks > 0 && blocks <= *size ? (int)(resident_blocks(k, &l) / blocks) : 0;
    return cudaSuccess;
}

static cudaError_t reject(cudaError_t error, const char *verdict, struct rule rule)
{
    const struct sim_launch *l = &sim_grid.launch;
    if (rule.why && sim_fault("bad-launch", ERROR, l->site))
        sim_explain(
            rule.cure,
            "a launch of %s blocks of %s threads, with %zu bytes of dynamic shared memory, %s%s",
            sim_shape(l->grid).text, sim_shape(l->block).text, l->shared_bytes, verdict, rule.why);
    return rule.why ? sim_set_error(error) : cudaSuccess;
}

cudaError_t sim_check_shape(const struct sim_launch *l)
{
    const double threads = volume(l->grid) * volume(l->block);
    const struct rule rules[] = {
        {threads == 0, "is empty",
         "Round the number of blocks up, and skip the launch when there is no work."},
        {volume(l->block) > (double)MOST_THREADS || l->block.z > 64,
         "a block has at most 1024 threads, 64 along z",
         "Use a fixed block size, and let each thread loop over its share."},
        {l->grid.x > INT32_MAX || l->grid.y > 65535 || l->grid.z > 65535,
         "a grid has at most 2^31 - 1 blocks along x, 65535 along y and z",
         "Put the long side along x, or let each block loop over its share."},
        {true, NULL, NULL}};
    const cudaError_t error =
        reject(cudaErrorInvalidValue, threads == 0 ? "" : "does not run: ", first_broken(rules));
    const int most = sim_sampling == EVERY_BLOCK ? 28 : 31;
    if (error || threads <= (double)(1ul << most) || l->cooperative)
        return error;
    if (sim_fault("limit", ERROR, sim_grid.launch.site))
        sim_explain(most == 28 ? "Use a smaller problem, or SIMFLAGS=--quick, which takes 2^31."
                               : "Use a smaller problem.",
                    "a launch of %.0f threads is more than the simulator's 2^%d", threads, most);
    sim_stop_at_limit();
    return sim_set_error(cudaErrorLaunchOutOfResources);
}

cudaError_t sim_check_kernel(const struct kernel *k, struct sim_dim *cluster)
{
    const struct sim_launch *l = &sim_grid.launch;
    const struct rule rules[] = {
        {sim_grid.threads > k->most_threads, "the kernel's __launch_bounds__ allow fewer threads",
         "Use a smaller block, or raise the bound."},
        {l->shared_bytes > sim_most_dynamic_bytes(k), "that is more than a block may have",
         "The third launch parameter is for one block, which has 48 KiB, its static arrays "
         "included, unless cudaFuncSetAttribute asks for more for this kernel."},
        {true, NULL, NULL}};
    *cluster = cluster_of(k, l);
    const struct phrase verdict =
        sim_phrase("in clusters of %s, does not run: ", sim_shape(*cluster).text);
    if (reject(cudaErrorInvalidValue, "does not run: ", first_broken(rules)) ||
        reject(cudaErrorInvalidClusterSize, verdict.text, check_cluster(k, l, true)))
        return cudaPeekAtLastError();
    sim_grid.capacity = resident_blocks(k, l);
    if (!l->cooperative || volume(l->grid) <= sim_grid.capacity)
        return cudaSuccess;
    return reject(
        cudaErrorCooperativeLaunchTooLarge, "cannot be cooperative: ",
        (struct rule){
            true, "the blocks do not all fit at once",
            "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor and the SM count."});
}
