// Step 22's baseline: scan each tile by itself, scan the tiles' totals, and then add to each tile
// the total of those before it. Every element is read twice and written twice.
#include "../shared/joins.cuh"
#include "../shared/launch.cuh"

enum { PER_THREAD = 4 };

// `in` and `out` may be the same array.
static __global__ void scan_tiles(const float *in, size_t n, float *out, float *totals)
{
    const size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * PER_THREAD;
    float sums[PER_THREAD], sum = 0.0f;
    for (unsigned k = 0; k < PER_THREAD; k++) {
        sum += first + k < n ? in[first + k] : 0.0f;
        sums[k] = sum;
    }
    const float before = sum_before(sum);
    for (unsigned k = 0; k < PER_THREAD; k++)
        if (first + k < n)
            out[first + k] = before + sums[k];
    if (threadIdx.x == blockDim.x - 1)
        totals[blockIdx.x] = before + sum;
}

// Block b mends tile b + 1.
static __global__ void add_totals(float *out, size_t n, const float *scanned_totals)
{
    const size_t first = ((size_t)blockIdx.x + 1) * blockDim.x * PER_THREAD + threadIdx.x;
    const float before = scanned_totals[blockIdx.x];
    for (unsigned k = 0; k < PER_THREAD; k++)
        if (first + k * blockDim.x < n)
            out[first + k * blockDim.x] += before;
}

static size_t tile_count(size_t n, unsigned block)
{
    return (n + PER_THREAD * block - 1) / (PER_THREAD * block);
}

static void scan(const float *in, size_t n, float *out, float *totals, unsigned block)
{
    const size_t tiles = tile_count(n, block);
    scan_tiles<<<tiles, block>>>(in, n, out, totals);
    if (tiles > 1) {
        scan(totals, tiles, totals, totals + tiles, block);
        add_totals<<<tiles - 1, block>>>(out, n, totals);
    }
}

static void run(const struct job *job)
{
    if (job->n > 0)
        scan((const float *)job->a, job->n, (float *)job->out, (float *)job->scratch, job->block);
}

// Each level has at most half as many totals as the level before it.
static size_t scratch_bytes(const struct job *job)
{
    return 2 * tile_count(job->n, job->block) * sizeof(float);
}

extern "C" const struct step THIS_STEP = {
    .title = "Prefix sums in two passes",
    .problem = &scan_problem,
    .run = run,
    .block = 256,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};
