// CUB's histogram and top-k, as contenders. Both write 32-bit numbers, which is their fastest form,
// at the start of the scratch. `unpack`, which is not timed, makes the problem's answer from them.
#include "cub_peer.cuh"

#include <cub/device/device_histogram.cuh>
#if CUB_VERSION >= 300500
#include <cub/device/device_topk.cuh>
#endif

// The scratch holds an Answer, and then what CUB needs for itself.
template <typename Answer, cudaError_t call(const struct job *, Answer *, void *, size_t &)>
static cudaError_t into_scratch(const struct job *job, void *scratch, size_t &bytes)
{
    Answer *const answer = (Answer *)scratch;
    size_t own = scratch == NULL ? 0 : bytes - sizeof(Answer);
    const cudaError_t error = call(job, answer, scratch == NULL ? NULL : answer + 1, own);
    bytes = sizeof(Answer) + own;
    return error;
}

enum { BINS = 256 };
typedef unsigned counts[BINS];

static cudaError_t histogram(const struct job *job, counts *out, void *scratch, size_t &bytes)
{
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, (const unsigned char *)job->a,
                                               (unsigned *)out, BINS + 1, 0, (int)BINS,
                                               (int)job->n);
}

static __global__ void widen(const unsigned *narrow, uint64_t *out)
{
    out[threadIdx.x] = narrow[threadIdx.x];
}

static void unpack_counts(const struct job *job)
{
    widen<<<1, BINS>>>((const unsigned *)job->scratch, (uint64_t *)job->out);
}

#if CUB_VERSION >= 300500
enum { MAX_K = 64 };

// CUB gives the winners in any order. Of the elements that tie for the last places, it takes any.
struct winners {
    unsigned indices[MAX_K];
    float values[MAX_K];
    unsigned first_tied[MAX_K]; // for `unpack`: where the least winner's value first occurs
};

static cudaError_t top_k(const struct job *job, winners *out, void *scratch, size_t &bytes)
{
    namespace execution = cuda::execution;
    return cub::DeviceTopK::MaxPairs(
        scratch, bytes, (const float *)job->a, out ? out->values : NULL,
        thrust::counting_iterator<unsigned>(0), out ? out->indices : NULL, (unsigned)job->n, job->k,
        cuda::std::execution::env{execution::require(execution::determinism::not_guaranteed,
                                                     execution::output_ordering::unsorted)});
}

static __device__ float least_of(const winners *found, unsigned k)
{
    float least = found->values[0];
    for (unsigned j = 1; j < k; j++)
        least = fminf(least, found->values[j]);
    return least;
}

// Each place of first_tied keeps the lowest index that it is offered, and passes the other on.
static __global__ void find_ties(const float *a, size_t n, unsigned k, winners *found)
{
    const float least = least_of(found, k);
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        if (a[i] == least && i < *(volatile unsigned *)&found->first_tied[k - 1])
            for (unsigned j = 0, index = i; j < k; j++)
                index = max(index, atomicMin(&found->first_tied[j], index));
}

// A thread for each winner. One that comes twice, or with a wrong index, leaves its place empty.
static __global__ void sort_winners(const float *a, size_t n, unsigned k, const winners *found,
                                    size_t *indices, float *values)
{
    const unsigned index = found->indices[threadIdx.x];
    const float value = found->values[threadIdx.x];
    unsigned larger = 0, earlier = 0;
    for (unsigned j = 0; j < k; j++) {
        larger += found->values[j] > value;
        earlier += found->values[j] == value && found->indices[j] < index;
    }
    if (index < n && a[index] == value) {
        indices[larger + earlier] =
            value == least_of(found, k) ? found->first_tied[earlier] : index;
        values[larger + earlier] = value;
    }
}

static void unpack_winners(const struct job *job)
{
    const float *const a = (const float *)job->a;
    winners *const found = (winners *)job->scratch;
    size_t *const indices = (size_t *)job->out;
    MUST(cudaMemsetAsync(found->first_tied, 0xff, sizeof found->first_tied));
    find_ties<<<job->sms * job->blocks_per_sm, job->block>>>(a, job->n, job->k, found);
    sort_winners<<<1, job->k>>>(a, job->n, job->k, found, indices, (float *)(indices + job->k));
}
#endif

static void no_preparation(const struct job *)
{
}

template <cub_call call, stage unpack>
static struct peer unpacked(const struct problem *problem, repeatability bits)
{
    return in_stages<no_preparation, run<call>, unpack>(peer_of<call>("cub", problem, bits));
}

extern "C" const struct peer cub_count_peers[] = {
    unpacked<into_scratch<counts, histogram>, unpack_counts>(&histogram_problem, REPEATABLE),
#if CUB_VERSION >= 300500
    unpacked<into_scratch<winners, top_k>, unpack_winners>(&top_k_problem, BITS_MAY_VARY),
#endif
    {},
};
