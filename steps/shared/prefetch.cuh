// Hints for the L2 cache, which step 20 explains.
#ifndef PREFETCH_CUH
#define PREFETCH_CUH

#include "launch.cuh"
#include "vectors.cuh"

// Asks the L2 cache to fetch 128 bytes, and does not wait. It is only a hint.
static inline __device__ void prefetch(const void *address)
{
#ifdef __NVCC__ // the simulator has no cache, and no PTX
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#endif
}

// The blockDim.x threads of a row ask for `count` elements.
template <class T> static __device__ void prefetch_all(const T *x, size_t count)
{
    enum { LINE = 128 / sizeof(T) };
#pragma unroll 1
    for (size_t i = threadIdx.x * LINE; i < count; i += blockDim.x * LINE)
        prefetch(&x[i]);
}

struct hints {
    size_t ahead; // how many rows ahead to prefetch
    bool streams; // whether to read with streaming loads
};

// On an H100, a matrix of up to 13 MB gains nothing from a prefetch. Very long rows lose, since
// they need the cache for their second reading. Those two get `rows`, which is past the end.
// Streaming loads pay up to 35 MB.
static inline hints hints_for(struct launch on, size_t rows, size_t row_bytes)
{
    const size_t KB = 1024, bytes = rows * row_bytes;
    const bool prefetches = bytes > on.sms * 100 * KB && row_bytes <= 128 * KB;
    return {prefetches ? divide_up(on.sms * 28 * KB, row_bytes) : rows, bytes <= on.sms * 256 * KB};
}

// A streaming load tells the cache to evict this line first, when it needs room.
template <class T> static __device__ wide<T> load_streaming(const wide<T> *from)
{
    const uint4 x = __ldcs((const uint4 *)from);
    return {{x.x, x.y, x.z, x.w}};
}

// Narrow loads come back to a line several times, so they stay as they are.
template <class V> static __device__ V load_streaming(const V *from)
{
    return *from;
}

#endif
