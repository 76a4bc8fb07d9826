// What the rewriter turns a <<< >>> launch into, and the functions that take a kernel.
#pragma once
#include "vectors.h"

namespace sim
{

SIM_INLINE struct sim_launch shape(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                   cudaStream_t stream = 0)
{
    return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream};
}

template <class T> constexpr size_t words_in = std::is_empty_v<T> ? 0 : (sizeof(T) + 7) / 8;

template <class T> SIM_INLINE void append(uint64_t *&words, const T &value)
{
    __builtin_memcpy(words, __builtin_addressof(value), std::is_empty_v<T> ? 0 : sizeof value);
    words += words_in<T>;
}

template <class Kernel, class... Given>
SIM_INLINE int run(struct sim_launch launch, Kernel kernel, Given... arguments)
{
    const auto closure = [=] { kernel(Given(arguments)...); };
    uint64_t words[(words_in<Kernel> + ... + words_in<Given>)+1] = {}, *end = words;
    (sim::append(end, kernel), ..., sim::append(end, arguments));
    launch.body = [](const void *p) { (*static_cast<decltype(&closure)>(p))(); };
    launch.closure = &closure;
    launch.closure_bytes = sizeof closure;
    launch.words = words;
    launch.word_count = (size_t)(end - words);
    return sim_launch(&launch);
}

// A GPU copies an argument's bytes, and runs no constructor or destructor. A C++ function takes an
// object that has either by its address, so each thread passes the address of a copy of the bytes.
template <class T>
constexpr bool by_address = std::is_class_v<T> && !(std::is_trivially_destructible_v<T> &&
                                                    std::is_trivially_copy_constructible_v<T>);

template <class T> struct bytes_of {
    alignas(T) char bytes[sizeof(T)];
    SIM_INLINE bytes_of(const T &object)
    {
        __builtin_memcpy(bytes, (const void *)__builtin_addressof(object), sizeof bytes);
    }
    SIM_INLINE operator void *()
    {
        return bytes;
    }
};

// A parameter that is a reference travels as an address, as on a GPU.
template <class T>
using received = std::conditional_t<by_address<T> || std::is_reference_v<T>, void *, T>;
template <class T> SIM_INLINE auto passed(std::remove_reference_t<T> &argument)
{
    if constexpr (std::is_reference_v<T>)
        return (void *)__builtin_addressof(argument);
    else
        return std::conditional_t<by_address<T>, bytes_of<T>, T>(argument);
}

template <class... Wanted>
SIM_INLINE int run_function(struct sim_launch launch, const void *kernel,
                            std::remove_reference_t<Wanted> &...arguments)
{
    return sim::run(launch, (void (*)(received<Wanted>...))kernel, passed<Wanted>(arguments)...);
}

// by_name copies its arguments, so a kernel that would write to one by reference must not compile.
template <class T> SIM_INLINE T &&moved(T &copy)
{
    return static_cast<T &&>(copy);
}

// A launch of a template or an overloaded name: the arguments choose the kernel.
template <class Choose, class Call> struct by_name {
    struct sim_launch launch;
    Choose choose; // sets a pointer to the kernel that has exactly that pointer's type
    Call call;
    template <class... Given> SIM_INLINE void operator()(Given... arguments)
    {
        void (*exact)(Given...);
        if constexpr (std::conjunction_v<std::bool_constant<(by_address<Given> || ...)>,
                                         std::is_invocable<Choose, decltype(&exact)>>)
            run_function<Given...>(launch, (void *)choose(&exact), arguments...);
        else
            sim::run(launch, call, arguments...);
    }
};

// A launch of one known function: arguments such as NULL are converted as in any call.
template <class Named, class... Wanted> struct by_pointer {
    Named with_defaults;
    void (*kernel)(Wanted...);
    SIM_INLINE void operator()(Wanted... arguments)
    {
        run_function<Wanted...>(with_defaults.launch, (void *)kernel, arguments...);
    }
    template <class... Given, class = std::enable_if_t<(sizeof...(Given) < sizeof...(Wanted))>>
    SIM_INLINE void operator()(Given... arguments)
    {
        with_defaults(arguments...);
    }
};
template <class Named, class... Wanted>
by_pointer(Named, void (*)(Wanted...)) -> by_pointer<Named, Wanted...>;

template <class Function> Function *address_of(int, Function *kernel);

template <class Find, class Choose, class Call>
auto launch(Find find, Choose choose, Call call, struct sim_launch launch)
{
    if constexpr (std::is_invocable_v<Find, int>)
        return by_pointer{by_name<Choose, Call>{launch, choose, call}, find(0)};
    else
        return by_name<Choose, Call>{launch, choose, call};
}

template <class... Wanted, size_t... Index>
sim_unpack *unpacker(void (*)(Wanted...), std::index_sequence<Index...>)
{
    return [](const void *kernel, void **arguments, struct sim_launch *launch) {
        return run_function<Wanted...>(*launch, kernel,
                                       *(std::remove_reference_t<Wanted> *)arguments[Index]...);
    };
}

// A kernel's address. The rewriter puts this inside each cast to void *, which loses the types.
struct kernel {
    void *address;
    kernel(const void *known) : address(const_cast<void *>(known))
    {
    }
    template <class... Wanted> kernel(void (*function)(Wanted...)) : address((void *)function)
    {
        sim_remember_kernel(address, unpacker(function, std::index_sequence_for<Wanted...>()));
    }
    explicit operator void *() const
    {
        return address;
    }
};

// The limit is part of this function's name, where rewrite/assembly.c finds it.
template <unsigned Threads, unsigned = 0, unsigned = 0> void launch_bounds()
{
}

} // namespace sim

#define SIM_LAUNCH(name, is_cooperative)                                                           \
    SIM_INLINE cudaError_t name(sim::kernel kernel, dim3 grid, dim3 block, void **arguments,       \
                                size_t shared_bytes = 0, cudaStream_t stream = 0)                  \
    {                                                                                              \
        struct sim_launch launch = sim::shape(grid, block, shared_bytes, stream);                  \
        launch.cooperative = is_cooperative;                                                       \
        return (cudaError_t)sim_launch_address(kernel.address, arguments, &launch);                \
    }
SIM_LAUNCH(cudaLaunchKernel, false)
SIM_LAUNCH(cudaLaunchCooperativeKernel, true)

inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, sim::kernel kernel,
                                                                 int threads, size_t shared_bytes)
{
    return sim_occupancy(blocks, kernel.address, threads, shared_bytes);
}

inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, sim::kernel kernel)
{
    return sim_get_attributes(attributes, kernel.address);
}

inline cudaError_t cudaFuncSetAttribute(sim::kernel kernel, cudaFuncAttribute attribute, int value)
{
    return sim_set_attribute(kernel.address, attribute, value);
}

inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, sim::kernel kernel,
                                                      size_t shared_bytes = 0, int most_threads = 0)
{
    cudaFuncAttributes about;
    int sms, fit;
    cudaFuncGetAttributes(&about, kernel);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    *block = min(most_threads > 0 ? most_threads : INT_MAX, about.maxThreadsPerBlock);
    const cudaError_t error = sim_occupancy(&fit, kernel.address, *block, shared_bytes);
    *grid = sms * fit;
    return error;
}
