// Atomics at the edges of their types, in global and in shared memory.
#include "rows.h"

#include <cuda/atomic>
#include <float.h>
#include <limits.h>

__device__ long long in_global[32];

// Odd threads use shared memory.
template <class T> static __device__ T *holding(int t, T value)
{
    __shared__ long long in_shared[32];
    T *place = (T *)(t % 2 ? &in_shared[t] : &in_global[t]);
    *place = value;
    return place;
}

// What the call returns in threads 0 and 1, and what it leaves in threads 2 and 3.
#define AFTER(T, start, ...)                                                                       \
    row(4, #T " " #start ": " #__VA_ARGS__, [] __device__(int t) {                                 \
        T *p = holding<T>(t, start);                                                               \
        const double returned = __VA_ARGS__;                                                       \
        return t < 2 ? returned : (double)*p;                                                      \
    })

template <class T> using Ref = cuda::atomic_ref<T, cuda::thread_scope_device>;

static __device__ int swap_if(int *p, int expected) // NOLINT(readability-non-const-parameter)
{
    const bool swapped = Ref<int>(*p).compare_exchange_strong(expected, 9);
    return 100 * swapped + expected;
}

int main()
{
    AFTER(int, INT_MAX, atomicAdd(p, 1));
    AFTER(unsigned, 0, atomicSub(p, 1));
    AFTER(unsigned, 5, atomicInc(p, 5));
    AFTER(unsigned, 7, atomicInc(p, 5));
    AFTER(unsigned, 0, atomicDec(p, 5));
    AFTER(unsigned, 7, atomicDec(p, 5));
    AFTER(unsigned, 3, atomicInc_block(p, 5) + atomicDec_system(p, 9));
    AFTER(int, -1, atomicMax(p, 1));
    AFTER(unsigned, 1, atomicMax(p, -1));
    AFTER(long long, 1, atomicMin(p, LLONG_MIN));
    AFTER(unsigned long long, 6, atomicXor(p, 3) + atomicAnd(p, 12) + atomicOr(p, 1));
    AFTER(unsigned short, 6, atomicCAS(p, (unsigned short)6, (unsigned short)65535));
    AFTER(int, 6, atomicCAS(p, 5, 1));
    AFTER(float, 1e-40f, atomicExch(p, 2e-40f));
    AFTER(float, 0, atomicAdd(p, 1e-40f));
    AFTER(float, 1e-40f, atomicAdd(p, FLT_MIN));
    AFTER(float, FLT_MIN, atomicAdd(p, -1.5f * FLT_MIN));
    AFTER(float, 0, atomicAdd_block(p, 1e-40f));
    AFTER(float, -0.0f, atomicAdd(p, -0.0f));
    AFTER(float, 16777216, atomicAdd(p, 1) + atomicAdd(p, 3));
    AFTER(float, INFINITY, atomicAdd(p, -INFINITY));
    AFTER(double, 0, atomicAdd(p, 1e-310));

    AFTER(int, 6, swap_if(p, 6));
    AFTER(int, 6, swap_if(p, 5));
    AFTER(int, 6, Ref<int>(*p).fetch_min(-2) + Ref<int>(*p).fetch_max(4));
    AFTER(int, 6, ++Ref<int>(*p));
    AFTER(int, 6, Ref<int>(*p)--);
    AFTER(unsigned, 6, Ref<unsigned>(*p) ^= 5);
    AFTER(unsigned, 6, Ref<unsigned>(*p).exchange(2, cuda::memory_order_acq_rel));
    AFTER(float, 6, Ref<float>(*p).fetch_sub(0.5f, cuda::memory_order_relaxed));
    AFTER(float, 0, Ref<float>(*p).fetch_add(1e-40f));
    AFTER(float, 6, Ref<float>(*p).fetch_max(7.5f));
    AFTER(double, 6, Ref<double>(*p) += 2);
}
