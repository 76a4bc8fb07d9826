// The maths and bit functions that CUDA adds to C's.
#pragma once

// To use what is declared with this is an error, which the compiler reports at the user's line.
#define SIM_REFUSED(cure) __attribute__((unavailable(cure)))

namespace sim
{
template <class To, class From> SIM_INLINE To bits(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    return __builtin_bit_cast(To, from);
}
} // namespace sim

#define SIM_UNARY(R, name, T, result)                                                              \
    SIM_INLINE R name(T x)                                                                         \
    {                                                                                              \
        return result;                                                                             \
    }
#define SIM_BINARY(R, name, T, U, result)                                                          \
    SIM_INLINE R name(T x, U y)                                                                    \
    {                                                                                              \
        return result;                                                                             \
    }

SIM_UNARY(int, __float_as_int, float, sim::bits<int>(x))
SIM_UNARY(unsigned, __float_as_uint, float, sim::bits<unsigned>(x))
SIM_UNARY(float, __int_as_float, int, sim::bits<float>(x))
SIM_UNARY(float, __uint_as_float, unsigned, sim::bits<float>(x))
SIM_UNARY(long long, __double_as_longlong, double, sim::bits<long long>(x))
SIM_UNARY(double, __longlong_as_double, long long, sim::bits<double>(x))
SIM_UNARY(int, __double2hiint, double, (int)(sim::bits<long long>(x) >> 32))
SIM_UNARY(int, __double2loint, double, (int)sim::bits<long long>(x))
SIM_BINARY(double, __hiloint2double, int, int, sim::bits<double>((uint64_t)x << 32 | (unsigned)y))
SIM_UNARY(int, __float2int_rn, float, (int)rintf(x))
SIM_UNARY(int, __float2int_rz, float, (int)x)
SIM_UNARY(int, __float2int_rd, float, (int)floorf(x))
SIM_UNARY(int, __float2int_ru, float, (int)ceilf(x))
SIM_UNARY(unsigned, __float2uint_rn, float, (unsigned)rintf(fmaxf(x, 0)))
SIM_UNARY(unsigned, __float2uint_rz, float, (unsigned)fmaxf(x, 0))
SIM_UNARY(int, __double2int_rn, double, (int)rint(x))
SIM_UNARY(int, __double2int_rz, double, (int)x)
SIM_UNARY(double, __int2double_rn, int, x)
SIM_UNARY(float, __ll2float_rn, long long, (float)x)
SIM_UNARY(double, __ll2double_rn, long long, (double)x)
SIM_UNARY(long long, __float2ll_rn, float, llrintf(x))
SIM_UNARY(long long, __double2ll_rn, double, llrint(x))
SIM_UNARY(float, __int2float_rn, int, (float)x)
SIM_UNARY(float, __uint2float_rn, unsigned, (float)x)
SIM_UNARY(float, __double2float_rn, double, (float)x)

SIM_UNARY(int, __popc, unsigned, __builtin_popcount(x))
SIM_UNARY(int, __popcll, unsigned long long, __builtin_popcountll(x))
SIM_UNARY(int, __ffs, int, __builtin_ffs(x))
SIM_UNARY(int, __ffsll, long long, __builtin_ffsll(x))
SIM_UNARY(int, __clz, int, x ? __builtin_clz(x) : 32)
SIM_UNARY(int, __clzll, long long, x ? __builtin_clzll(x) : 64)
SIM_BINARY(int, __mul24, int, int, (int)((long long)(x << 8 >> 8) * (y << 8 >> 8)))
SIM_BINARY(unsigned, __umul24, unsigned, unsigned, (x & 0xffffff) * (y & 0xffffff))
SIM_BINARY(int, __mulhi, int, int, (int)((long long)x *y >> 32))
SIM_BINARY(unsigned, __umulhi, unsigned, unsigned, (unsigned)((uint64_t)x *y >> 32))

inline unsigned __brev(unsigned x)
{
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}

SIM_UNARY(unsigned long long, __brevll, unsigned long long,
          (uint64_t)__brev(x) << 32 | __brev(x >> 32))

// The compiler is told not to fuse or reorder, so plain arithmetic already rounds to nearest.
SIM_BINARY(float, __fadd_rn, float, float, x + y)
SIM_BINARY(float, __fsub_rn, float, float, x - y)
SIM_BINARY(float, __fmul_rn, float, float, (x) * (y))
SIM_BINARY(float, __fdiv_rn, float, float, x / y)
SIM_BINARY(float, __fdividef, float, float, x / y)
SIM_BINARY(float, fdividef, float, float, x / y)
SIM_BINARY(double, __dadd_rn, double, double, x + y)
SIM_BINARY(double, __dsub_rn, double, double, x - y)
SIM_BINARY(double, __dmul_rn, double, double, (x) * (y))
SIM_BINARY(double, __ddiv_rn, double, double, x / y)
SIM_UNARY(float, __frcp_rn, float, 1 / x)
SIM_UNARY(float, __saturatef, float, fminf(fmaxf(x, 0), 1))
SIM_UNARY(float, sim_rsqrt, float, (float)(1 / sqrt((double)x)))
SIM_UNARY(double, sim_rsqrt, double, 1 / sqrt(x))

// Macros, because the C library declares several of these names for itself.
#define rsqrt(x) sim_rsqrt(1.0f * (x))
#define rsqrtf(x) sim_rsqrt((float)(x))
#define __frsqrt_rn rsqrtf
#define __fsqrt_rn sqrtf
#define __dsqrt_rn sqrt
#define __fmaf_rn fmaf
#define __fma_rn fma
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

#define SIM_MIN_MAX(R, T, U)                                                                       \
    SIM_BINARY(R, min, T, U, (R)x < (R)y ? (R)x : (R)y)                                            \
    SIM_BINARY(R, max, T, U, (R)x > (R)y ? (R)x : (R)y)
#define SIM_INTEGER_MIN_MAX(T)                                                                     \
    SIM_MIN_MAX(T, T, T)                                                                           \
    SIM_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                \
    SIM_MIN_MAX(unsigned T, T, unsigned T)                                                         \
    SIM_MIN_MAX(unsigned T, unsigned T, T)
#define SIM_REAL_MIN_MAX(R, T, U)                                                                  \
    SIM_BINARY(R, min, T, U, fmin((R)x, (R)y))                                                     \
    SIM_BINARY(R, max, T, U, fmax((R)x, (R)y))

SIM_INTEGER_MIN_MAX(int)
SIM_INTEGER_MIN_MAX(long)
SIM_INTEGER_MIN_MAX(long long)
SIM_REAL_MIN_MAX(float, float, float)
SIM_REAL_MIN_MAX(double, double, double)
SIM_REAL_MIN_MAX(double, float, double)
SIM_REAL_MIN_MAX(double, double, float)
SIM_BINARY(unsigned, umin, unsigned, unsigned, min(x, y))
SIM_BINARY(unsigned, umax, unsigned, unsigned, max(x, y))
SIM_BINARY(long long, llmin, long long, long long, min(x, y))
SIM_BINARY(long long, llmax, long long, long long, max(x, y))

SIM_INLINE long long clock64()
{
    return clock();
}
SIM_INLINE void __nanosleep(unsigned)
{
}
SIM_INLINE void __trap()
{
    sim_trap();
}
