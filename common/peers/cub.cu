// CUB's reductions, as contenders.
#include "cub_peer.cuh"

#include <cub/device/device_reduce.cuh>

struct float_products {
    const float *a, *b;
    __host__ __device__ float operator()(int i) const
    {
        return a[i] * b[i];
    }
};

// Four products at a time. The benchmark gives CUB only vectors that are aligned for that.
struct float4_products {
    const float *a, *b;
    __host__ __device__ float operator()(int i) const
    {
        const float4 x = ((const float4 *)a)[i], y = ((const float4 *)b)[i];
        return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
    }
};

// The same, and then the last one to three products singly.
struct products_with_tail {
    const float *a, *b;
    int vectors;
    __host__ __device__ float operator()(int i) const
    {
        return i < vectors ? float4_products{a, b}(i) : float_products{a, b}(i + 3 * vectors);
    }
};

// CUB's default, which adds in a fixed order.
struct in_order {
    template <typename Terms>
    static cudaError_t sum(void *scratch, size_t &bytes, Terms terms, float *out, int count)
    {
        return cub::DeviceReduce::Sum(scratch, bytes, terms, out, count);
    }
};

#if CUB_VERSION >= 300200
// The other modes allocate through a memory resource. This one lends memory that is there already,
// so that no allocation is timed.
struct lender {
    void *memory;
    size_t size;
    void *allocate_sync(size_t bytes, size_t) const
    {
        MUST(bytes <= size ? cudaSuccess : cudaErrorInvalidValue);
        return memory;
    }
    void *allocate(cuda::stream_ref, size_t bytes, size_t alignment = 1) const
    {
        return allocate_sync(bytes, alignment);
    }
    void deallocate_sync(void *, size_t, size_t) const noexcept
    {
    }
    void deallocate(cuda::stream_ref, void *, size_t, size_t = 1) const noexcept
    {
    }
    bool operator==(const lender &other) const
    {
        return memory == other.memory;
    }
    bool operator!=(const lender &other) const
    {
        return memory != other.memory;
    }
};

// This form cannot be asked how much scratch it needs, so it gets plenty, and the lender checks.
template <typename Determinism> struct requiring {
    template <typename Terms>
    static cudaError_t sum(void *scratch, size_t &bytes, Terms terms, float *out, int count)
    {
        bytes = 1 << 20;
        if (scratch == NULL)
            return cudaSuccess;
        const cuda::std::execution::env settings{
            cuda::std::execution::prop{cuda::mr::get_memory_resource, lender{scratch, bytes}},
            cuda::execution::require(Determinism{})};
        return cub::DeviceReduce::Sum(terms, out, count, settings);
    }
};

typedef requiring<cuda::execution::determinism::not_guaranteed_t> with_atomics;
typedef requiring<cuda::execution::determinism::gpu_to_gpu_t> on_any_gpu;
#endif

template <typename Mode>
static cudaError_t dot_floats(const struct job *job, void *scratch, size_t &bytes)
{
    const float_products products = {(const float *)job->a, (const float *)job->b};
    return Mode::sum(scratch, bytes, array_of(products), (float *)job->out, (int)job->n);
}

template <typename Mode>
static cudaError_t dot_float4s(const struct job *job, void *scratch, size_t &bytes)
{
    const float *a = (const float *)job->a, *b = (const float *)job->b;
    float *out = (float *)job->out;
    const int vectors = (int)(job->n / 4), rest = (int)(job->n % 4);
    if (rest == 0)
        return Mode::sum(scratch, bytes, array_of(float4_products{a, b}), out, vectors);
    return Mode::sum(scratch, bytes, array_of(products_with_tail{a, b, vectors}), out,
                     vectors + rest);
}

#if CUB_VERSION >= 200800 // before that, ArgMax gave a pair with a 32-bit index
static cudaError_t argmax(const struct job *job, void *scratch, size_t &bytes)
{
    static float *value;
    if (value == NULL)
        MUST(cudaMalloc(&value, sizeof *value));
    return cub::DeviceReduce::ArgMax(scratch, bytes, (const float *)job->a, value,
                                     (int64_t *)job->out, (int64_t)job->n);
}
#endif

// One row of the channels problem, aligned as far as its size allows so that CUB can load it whole.
template <int N> struct alignas(N == 4 ? 16 : 4) pixel {
    float channel[N];
};

struct add_pixels {
    template <int N> __host__ __device__ pixel<N> operator()(pixel<N> x, const pixel<N> &y) const
    {
        for (int c = 0; c < N; c++)
            x.channel[c] += y.channel[c];
        return x;
    }
};

template <int N> static cudaError_t sum_pixels(const struct job *job, void *scratch, size_t &bytes)
{
    return cub::DeviceReduce::Reduce(scratch, bytes, (const pixel<N> *)job->a, (pixel<N> *)job->out,
                                     (int)job->rows, add_pixels{}, pixel<N>{});
}

// CUB needs the number of channels when it is compiled. These are the two that are timed.
static cudaError_t channels(const struct job *job, void *scratch, size_t &bytes)
{
    if (job->cols != 3 && job->cols != 4)
        return cudaErrorNotSupported;
    return (job->cols == 4 ? sum_pixels<4> : sum_pixels<3>)(job, scratch, bytes);
}

extern "C" const struct peer cub_peers[] = {
    peer_of<dot_floats<in_order>>("cub", &dot_problem, REPEATABLE),
    peer_of<dot_float4s<in_order>>("cub", &dot_problem, REPEATABLE),
#if CUB_VERSION >= 300200
    peer_of<dot_floats<with_atomics>>("cub-atomic", &dot_problem, BITS_MAY_VARY),
    peer_of<dot_float4s<with_atomics>>("cub-atomic", &dot_problem, BITS_MAY_VARY),
    peer_of<dot_floats<on_any_gpu>>("cub", &same_bits_problem, REPEATABLE, &dot_problem),
    peer_of<dot_float4s<on_any_gpu>>("cub", &same_bits_problem, REPEATABLE, &dot_problem),
#endif
#if CUB_VERSION >= 200800
    peer_of<argmax>("cub", &argmax_problem, REPEATABLE),
#endif
    peer_of<channels>("cub", &channels_problem, REPEATABLE),
    {},
};
