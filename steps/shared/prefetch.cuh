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

// How many rows ahead to prefetch: enough that memory stays busy while one load waits. Two kinds of
// matrix get `rows`, which is past the end. One of up to 35 MB on an H100 gains nothing. One with
// very long rows loses, since it needs the cache to read each row twice.
static inline size_t rows_ahead(struct launch on, size_t rows, size_t row_bytes)
{
    const size_t bytes = (size_t)on.sms * 16384;
    return rows * row_bytes > 16 * bytes && row_bytes <= 128 * 1024 ? divide_up(bytes, row_bytes)
                                                                    : rows;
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
