// Step 10: accuracy. The same dot product, right to the last bit or so.
//
// Every float addition and product rounds, and the steps so far throw away what is rounded off. A
// few more float operations find that error exactly. This is step 06 with several loads in flight,
// where every sum is a pair: the rounded sum and its rounding error.
#include "../shared/launch.cuh"

enum { MAX_BLOCK = 1024, WARP = 32, LOADS = 4 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// The value is sum + lost, where `lost` is what rounding has removed from `sum`.
struct pair {
    float sum, lost;
};

// Knuth's two-sum: what x.sum + y.sum loses to rounding, exactly, whichever is larger.
static __device__ pair add(pair x, pair y)
{
    const float sum = x.sum + y.sum, y_kept = sum - x.sum, x_kept = sum - y_kept;
    return {sum, (x.sum - x_kept) + (y.sum - y_kept) + (x.lost + y.lost)};
}

// A fused multiply-add rounds only once, so it finds what the product lost. __fmul_rn stops the
// compiler from fusing the product itself into a later addition.
static __device__ pair times(float x, float y)
{
    const float product = __fmul_rn(x, y);
    return {product, fmaf(x, y, -product)};
}

// Lane 0 gets the sum over the warp.
static __device__ pair warp_sum(pair value)
{
#pragma unroll
    for (unsigned stride = WARP / 2; stride > 0; stride /= 2)
        value = add(value, {__shfl_down_sync(ALL_LANES, value.sum, stride),
                            __shfl_down_sync(ALL_LANES, value.lost, stride)});
    return value;
}

// Thread 0 gets the sum over the block. Two calls need a barrier between them.
static __device__ pair block_sum(pair value)
{
    __shared__ pair warp_sums[MAX_BLOCK / WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        warp_sums[warp] = value;
    __syncthreads(); // every warp's sum is written before warp 0 reads it
    if (warp == 0)
        value = warp_sum(lane < blockDim.x / WARP ? warp_sums[lane] : pair{});
    return value;
}

// This thread's share of the products. A warp takes WARP * LOADS neighbouring elements at a time.
static __device__ pair thread_dot(const float *a, const float *b, size_t n)
{
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x, lane = thread % WARP;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    pair sum = {};
    for (size_t i = (thread - lane) * LOADS + lane; i < n; i += threads * LOADS) {
        float x[LOADS], y[LOADS];
        for (unsigned k = 0; k < LOADS; k++) { // every load starts before any is used
            x[k] = i + k * WARP < n ? a[i + k * WARP] : 0.0f;
            y[k] = i + k * WARP < n ? b[i + k * WARP] : 0.0f;
        }
        for (unsigned k = 0; k < LOADS; k++)
            sum = add(sum, times(x[k], y[k]));
    }
    return sum;
}

static __global__ void dot_blocks(const float *a, const float *b, size_t n, pair *partials)
{
    const pair sum = block_sum(thread_dot(a, b, n));
    if (threadIdx.x == 0)
        partials[blockIdx.x] = sum;
}

// Runs as one block of MAX_BLOCK threads.
static __global__ void sum_partials(const pair *partials, size_t count, float *out)
{
    pair sum = {};
    for (size_t i = threadIdx.x; i < count; i += MAX_BLOCK)
        sum = add(sum, partials[i]);
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *out = sum.sum + sum.lost;
}

// As many blocks as the GPU can run at once, unless n needs fewer.
static size_t block_count(struct launch on, size_t n)
{
    return min(divide_up(n, on.block * LOADS), resident_blocks(on, dot_blocks, on.block));
}

static void launch_dot(struct launch on, const float *a, const float *b, size_t n, float *out)
{
    pair *partials = (pair *)on.scratch;
    const size_t blocks = block_count(on, n);
    if (blocks > 0) // a launch of no blocks is an error
        dot_blocks<<<blocks, on.block, 0, on.stream>>>(a, b, n, partials);
    sum_partials<<<1, MAX_BLOCK, 0, on.stream>>>(partials, blocks, out);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_dot(launch_of(job), (const float *)job->a, (const float *)job->b, job->n,
               (float *)job->out);
}

static size_t scratch_bytes(const struct job *job)
{
    return block_count(launch_of(job), job->n) * sizeof(pair);
}

extern "C" const struct step THIS_STEP = {
    .title = "Accuracy: compensated summation",
    .problem = &accuracy_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .scratch_bytes = scratch_bytes,
};

#else // the library

size_t reduce_dot_accurate_bytes(size_t)
{
    return REDUCE_STATE_BYTES + MAX_THREADS / MAX_BLOCK * sizeof(pair);
}

cudaError_t reduce_dot_accurate(const float *a, const float *b, size_t n, float *out,
                                struct reduce_workspace workspace, cudaStream_t stream)
{
    if (!can_map(a, n, out, 1) || !can_map(b, n, out, 1) ||
        !has_room(workspace, reduce_dot_accurate_bytes(n)))
        return cudaErrorInvalidValue;
    launch_dot(launch_in(stream, MAX_BLOCK, workspace), a, b, n, out);
    return cudaGetLastError();
}

#endif
