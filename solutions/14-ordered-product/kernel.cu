// Exercise 14: an ordered product of matrices.
#include "step.h"

enum { MAX_BLOCK = 1024 };
static const unsigned PRIME = 65521; // a product of two entries fits 32 bits

static __device__ uint4 identity(void)
{
    return make_uint4(1, 0, 0, 1);
}

static __device__ unsigned entry(unsigned p, unsigned q, unsigned r, unsigned s)
{
    return (p * q % PRIME + r * s % PRIME) % PRIME;
}

static __device__ uint4 times(uint4 l, uint4 r)
{
    return make_uint4(entry(l.x, r.x, l.y, r.z), entry(l.x, r.y, l.y, r.w),
                      entry(l.z, r.x, l.w, r.z), entry(l.z, r.y, l.w, r.w));
}

// Multiplies one slot for each thread of the block. Thread 0 then finds the product in slots[0].
static __device__ void block_product(uint4 *slots)
{
    const unsigned t = threadIdx.x;
    __syncthreads(); // the slots are written before any is read
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        const unsigned slot = 2 * stride * t;
        if (slot < blockDim.x)
            slots[slot] = times(slots[slot], slots[slot + stride]);
        __syncthreads(); // one level is done before the next reads it
    }
}

// Each block leaves the product of its share in out[blockIdx.x].
static __global__ void product_blocks(const uint4 *a, size_t n, uint4 *out)
{
    __shared__ uint4 slots[MAX_BLOCK];
    const size_t thread = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    uint4 product = identity();
    const size_t chunk = (n + threads - 1) / threads;
    for (size_t i = thread * chunk; i < (thread + 1) * chunk && i < n; i++)
        product = times(product, a[i]);
    slots[threadIdx.x] = product;
    block_product(slots);
    if (threadIdx.x == 0)
        out[blockIdx.x] = slots[0];
}

// As many blocks as the GPU can run at once, unless n needs fewer.
static size_t block_count(const struct job *job)
{
    const size_t needed = (job->n + job->block - 1) / job->block;
    const size_t resident = (size_t)job->sms * job->blocks_per_sm;
    return min(needed, resident);
}

extern "C" void run(const struct job *job)
{
    const uint4 *a = (const uint4 *)job->a;
    uint4 *partials = (uint4 *)job->scratch, *out = (uint4 *)job->out;
    const size_t blocks = block_count(job);
    if (blocks > 0) // a launch of no blocks is an error
        product_blocks<<<blocks, job->block>>>(a, job->n, partials);
    product_blocks<<<1, job->block>>>(partials, blocks, out);
}
