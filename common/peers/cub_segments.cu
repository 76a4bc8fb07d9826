// CUB's two ways to add up segments, as contenders.
#include "cub_peer.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/discard_iterator.h>

// CUB computes its indices in the type of the offsets, so it is also given them as ints.
struct narrow_offset {
    const size_t *offsets;
    __device__ int operator()(int s) const
    {
        return (int)offsets[s];
    }
};

template <typename Offsets>
static cudaError_t sum_segments(const struct job *job, Offsets offsets, void *scratch,
                                size_t &bytes)
{
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, (const float *)job->a, (float *)job->out,
                                           (int)job->segments, offsets, offsets + 1);
}

static cudaError_t with_size_t(const struct job *job, void *scratch, size_t &bytes)
{
    return sum_segments(job, (const size_t *)job->b, scratch, bytes);
}

static cudaError_t with_int(const struct job *job, void *scratch, size_t &bytes)
{
    return sum_segments(job, array_of(narrow_offset{(const size_t *)job->b}), scratch, bytes);
}

// ReduceByKey wants a key for each element, and gives a sum for each run of equal keys, so it
// leaves out the empty segments. The keys are made beforehand, and the sums are put in their places
// afterwards. Only the call itself is timed. This is what the three stages keep in the scratch.
template <typename Key> struct by_key {
    Key *keys;
    int *runs; // for each segment, how many before it are not empty
    float *sums;
    int *run_count;
    void *own; // CUB's own scratch, which comes last

    explicit by_key(const struct job *job)
    {
        const size_t per_segment = (job->segments / 64 + 1) * 64; // whole multiples of 256 bytes
        keys = (Key *)job->scratch;
        runs = (int *)(keys + (job->n / 256 + 1) * 256);
        sums = (float *)(runs + per_segment);
        run_count = (int *)(sums + per_segment);
        own = run_count + 64;
    }
};

struct has_elements {
    const size_t *offsets;
    __device__ int operator()(int s) const
    {
        return offsets[s] < offsets[s + 1];
    }
};

template <typename Key>
static cudaError_t count_runs(const struct job *job, void *scratch, size_t &bytes)
{
    return cub::DeviceScan::ExclusiveSum(scratch, bytes,
                                         array_of(has_elements{(const size_t *)job->b}),
                                         by_key<Key>(job).runs, (int)job->segments);
}

template <typename Key>
static cudaError_t sum_runs(const struct job *job, void *scratch, size_t &bytes)
{
    const by_key<Key> in(job);
    return cub::DeviceReduce::ReduceByKey(
        scratch, bytes, (const Key *)in.keys, thrust::make_discard_iterator(),
        (const float *)job->a, in.sums, in.run_count, cuda::std::plus<float>(), (int)job->n);
}

// An element's key is the number of its run. Neighbouring runs differ even in the lowest byte.
template <typename Key>
static __global__ void make_keys(const size_t *offsets, size_t segments, const int *runs, Key *keys,
                                 size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    size_t low = 0, high = segments; // offsets[low] <= i < offsets[high]
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        (offsets[middle] <= i ? low : high) = middle;
    }
    keys[i] = (Key)runs[low];
}

static __global__ void place_sums(const size_t *offsets, size_t segments, const int *runs,
                                  const float *sums, float *out)
{
    const size_t s = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (s < segments)
        out[s] = offsets[s] < offsets[s + 1] ? sums[runs[s]] : 0.0f;
}

template <typename Key> static size_t by_key_bytes(const struct job *job)
{
    return (uintptr_t)by_key<Key>(job).own - (uintptr_t)job->scratch +
           max(scratch_bytes<count_runs<Key>>(job), scratch_bytes<sum_runs<Key>>(job));
}

template <typename Key, cub_call call> static void run_by_key(const struct job *job)
{
    size_t bytes = scratch_bytes<call>(job);
    MUST(call(job, by_key<Key>(job).own, bytes));
}

template <typename Key> static void prepare(const struct job *job)
{
    const by_key<Key> in(job);
    run_by_key<Key, count_runs<Key>>(job);
    make_keys<<<job->n / 256 + 1, 256>>>((const size_t *)job->b, job->segments, in.runs, in.keys,
                                         job->n);
}

template <typename Key> static void unpack(const struct job *job)
{
    const by_key<Key> in(job);
    place_sums<<<job->segments / 256 + 1, 256>>>((const size_t *)job->b, job->segments, in.runs,
                                                 in.sums, (float *)job->out);
}

template <typename Key> static struct peer keyed_peer(void)
{
    struct peer peer = peer_of<sum_runs<Key>>("cub-by-key", &segments_problem, BITS_MAY_VARY);
    peer.step.scratch_bytes = by_key_bytes<Key>;
    return in_stages<prepare<Key>, run_by_key<Key, sum_runs<Key>>, unpack<Key>>(peer);
}

extern "C" const struct peer cub_segments_peers[] = {
    peer_of<with_size_t>("cub-segmented", &segments_problem, REPEATABLE),
    peer_of<with_int>("cub-segmented", &segments_problem, REPEATABLE),
    keyed_peer<int>(),
    keyed_peer<unsigned char>(),
    {},
};
