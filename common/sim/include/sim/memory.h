// The typed side of allocation, of __shared__ and __device__ variables, and of symbols.
#pragma once

namespace sim
{

template <class T> constexpr size_t element = sizeof(std::remove_all_extents_t<T>);
template <> inline constexpr size_t element<void> = 0;
template <class T> constexpr size_t columns = std::rank_v<T> == 2 ? std::extent_v<T, 1> : 0;

template <class T> T &shared(const char *name)
{
    static_assert(sizeof(T) <= SIM_STATIC_SHARED_BYTES,
                  "a GPU allows at most 48 KiB of static shared memory");
    return *(T *)sim_shared(name, sizeof(T), element<T>, columns<T>);
}

// Each declaration has a Tag of its own. rewrite/assembly.c reads Bytes from this function's name.
template <size_t Bytes, class T, class Tag> T &declared(const char *name, Tag)
{
    return shared<T>(name);
}

template <size_t Bytes, class T> SIM_INLINE void watch(T &local, const char *name)
{
    if constexpr (std::is_trivially_default_constructible_v<T> && alignof(T) >= 4)
        sim_watch(__builtin_addressof(local), Bytes, std::is_array_v<T>, name);
}

SIM_INLINE constexpr long local_index(const volatile void *array, size_t length, const char *name,
                                      long index)
{
    return __builtin_is_constant_evaluated() ? index : sim_local_index(array, length, name, index);
}

template <class T> T &variable(const char *name, sim_space space, T &initial)
{
    return *(T *)sim_variable(name, sizeof(T), element<T>, columns<T>, space, &initial);
}

} // namespace sim

// Each is also a macro, which passes on its own text so that reports can name the buffer.
#define SIM_ALLOCATOR(name, space, Option, stream)                                                 \
    template <class T>                                                                             \
    SIM_INLINE cudaError_t name(const char *call, T **pointer, size_t bytes, Option option = {})   \
    {                                                                                              \
        return (cudaError_t)sim_malloc((void **)pointer, bytes, sim::element<T>, space, stream,    \
                                       call);                                                      \
    }                                                                                              \
    template <class T> SIM_INLINE cudaError_t name(T **pointer, size_t bytes, Option option = {})  \
    {                                                                                              \
        return name("buffer", pointer, bytes, option);                                             \
    }

SIM_ALLOCATOR(cudaMalloc, SIM_GLOBAL, std::nullptr_t, 0)
SIM_ALLOCATOR(cudaMallocAsync, SIM_GLOBAL, cudaStream_t, option)
SIM_ALLOCATOR(cudaMallocManaged, SIM_MANAGED, unsigned, 0)
SIM_ALLOCATOR(cudaMallocHost, SIM_PINNED, unsigned, 0)
SIM_ALLOCATOR(cudaHostAlloc, SIM_PINNED, unsigned, 0)
#define cudaMalloc(...) cudaMalloc(#__VA_ARGS__, __VA_ARGS__)
#define cudaMallocAsync(...) cudaMallocAsync(#__VA_ARGS__, __VA_ARGS__)
#define cudaMallocManaged(...) cudaMallocManaged(#__VA_ARGS__, __VA_ARGS__)
#define cudaMallocHost(...) cudaMallocHost(#__VA_ARGS__, __VA_ARGS__)
#define cudaHostAlloc(...) cudaHostAlloc(#__VA_ARGS__, __VA_ARGS__)

template <class T>
SIM_INLINE cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    *pitch = (width + 511) / 512 * 512;
    return (cudaMalloc)("pitched", pointer, *pitch * height);
}

template <class T> cudaError_t cudaHostGetDevicePointer(T **device, void *pinned, unsigned)
{
    return sim_device_pointer((void **)device, pinned);
}

template <class T> SIM_INLINE cudaError_t cudaGetSymbolAddress(void **address, const T &symbol)
{
    return sim_symbol_address(address, &symbol);
}

template <class T> cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    *bytes = sizeof symbol;
    return cudaSuccess;
}

#define SIM_SYMBOL_COPIES(Async, waits)                                                            \
    template <class T>                                                                             \
    SIM_INLINE cudaError_t cudaMemcpyToSymbol##Async(                                              \
        const T &symbol, const void *from, size_t bytes, size_t offset = 0,                        \
        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0)                     \
    {                                                                                              \
        return sim_copy_symbol(&symbol, (char *)&symbol + offset, from, bytes, kind, stream,       \
                               waits);                                                             \
    }                                                                                              \
    template <class T>                                                                             \
    SIM_INLINE cudaError_t cudaMemcpyFromSymbol##Async(                                            \
        void *to, const T &symbol, size_t bytes, size_t offset = 0,                                \
        cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0)                     \
    {                                                                                              \
        return sim_copy_symbol(&symbol, to, (char *)&symbol + offset, bytes, kind, stream, waits); \
    }
SIM_SYMBOL_COPIES(, true)
SIM_SYMBOL_COPIES(Async, false)

#define cudaThreadSynchronize cudaDeviceSynchronize

// There are no caches here, so a cache hint is a plain load or store.
#define SIM_LOAD(name)                                                                             \
    template <class T> SIM_INLINE T name(const T *address)                                         \
    {                                                                                              \
        return *address;                                                                           \
    }
#define SIM_STORE(name)                                                                            \
    template <class T> SIM_INLINE void name(T *address, std::decay_t<T> value)                     \
    {                                                                                              \
        *address = value;                                                                          \
    }
SIM_LOAD(__ldg)
SIM_LOAD(__ldca)
SIM_LOAD(__ldcg)
SIM_LOAD(__ldcs)
SIM_LOAD(__ldlu)
SIM_LOAD(__ldcv)
SIM_STORE(__stwb)
SIM_STORE(__stcg)
SIM_STORE(__stcs)
SIM_STORE(__stwt)
