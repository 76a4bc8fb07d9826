// The maths and bit functions that CUDA adds to C's.
#pragma once

namespace sim
{
template <class To, class From> SIM_INLINE To bits(From from)
{
    return __builtin_bit_cast(To, from);
}

// Converts a whole number as a GPU does: it saturates. NaN gives 0, unless either type has 64 bits.
template <class To, class From> SIM_INLINE To to_integer(From x)
{
    constexpr To top_bit = (To)(1ull << (8 * sizeof(To) - 1));
    constexpr To least = top_bit < 0 ? top_bit : 0, most = (To)~least;
    if (x != x)
        return sizeof(To) == 8 || sizeof(From) == 8 ? top_bit : 0;
    return x <= (From)least ? least : x >= (From)most ? most : (To)x;
}
} // namespace sim

#define SIM_FUNCTION(head, ...)                                                                    \
    SIM_INLINE head                                                                                \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }
#define SIM_UNARY(R, name, T, result) SIM_FUNCTION(R name(T x), result)
#define SIM_BINARY(R, name, T, U, result) SIM_FUNCTION(R name(T x, U y), result)
#define SIM_TERNARY(T, name, result) SIM_FUNCTION(T name(T x, T y, T z), result)

SIM_UNARY(int, __float_as_int, float, sim::bits<int>(x))
SIM_UNARY(unsigned, __float_as_uint, float, sim::bits<unsigned>(x))
SIM_UNARY(float, __int_as_float, int, sim::bits<float>(x))
SIM_UNARY(float, __uint_as_float, unsigned, sim::bits<float>(x))
SIM_UNARY(long long, __double_as_longlong, double, sim::bits<long long>(x))
SIM_UNARY(double, __longlong_as_double, long long, sim::bits<double>(x))
SIM_UNARY(int, __double2hiint, double, (int)(sim::bits<long long>(x) >> 32))
SIM_UNARY(int, __double2loint, double, (int)sim::bits<long long>(x))
SIM_BINARY(double, __hiloint2double, int, int, sim::bits<double>((uint64_t)x << 32 | (unsigned)y))

#define SIM_CONVERSIONS(Real, name, T)                                                             \
    SIM_UNARY(T, __##Real##2##name##_rn, Real, sim::to_integer<T>(rint(x)))                        \
    SIM_UNARY(T, __##Real##2##name##_rz, Real, sim::to_integer<T>(trunc(x)))                       \
    SIM_UNARY(T, __##Real##2##name##_rd, Real, sim::to_integer<T>(floor(x)))                       \
    SIM_UNARY(T, __##Real##2##name##_ru, Real, sim::to_integer<T>(ceil(x)))                        \
    SIM_UNARY(Real, __##name##2##Real##_rn, T, (Real)x)
SIM_CONVERSIONS(float, int, int)
SIM_CONVERSIONS(float, uint, unsigned)
SIM_CONVERSIONS(float, ll, long long)
SIM_CONVERSIONS(float, ull, unsigned long long)
SIM_CONVERSIONS(double, int, int)
SIM_CONVERSIONS(double, uint, unsigned)
SIM_CONVERSIONS(double, ll, long long)
SIM_CONVERSIONS(double, ull, unsigned long long)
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
SIM_BINARY(unsigned long long, __umul64hi, unsigned long long, unsigned long long,
           (__uint128_t)x *y >> 64)
SIM_BINARY(int, __hadd, int, int, (int)(((long long)x + y) >> 1))
SIM_TERNARY(unsigned, __funnelshift_l, (unsigned)(((uint64_t)y << 32 | x) << z % 32 >> 32))
SIM_TERNARY(unsigned, __funnelshift_r, (unsigned)(((uint64_t)y << 32 | x) >> z % 32))

#define SIM_EACH_BYTE(term) (term(0) + term(1) + term(2) + term(3))
#define SIM_PICKED(i) ((((uint64_t)y << 32 | x) >> (z >> 4 * i & 7) * 8 & 0xff) << 8 * i)
#define SIM_PRODUCT(i) ((x << (24 - 8 * i) >> 24) * (y << (24 - 8 * i) >> 24))
SIM_TERNARY(unsigned, __byte_perm, (unsigned)SIM_EACH_BYTE(SIM_PICKED))
SIM_TERNARY(int, __dp4a, z + SIM_EACH_BYTE(SIM_PRODUCT))
SIM_TERNARY(unsigned, __dp4a, z + SIM_EACH_BYTE(SIM_PRODUCT))

inline unsigned __brev(unsigned x)
{
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}

SIM_UNARY(unsigned long long, __brevll, unsigned long long,
          (uint64_t)__brev(x) << 32 | __brev(x >> 32))

// These take the place of the C library's, which differ on signed zeros and on some NaNs.
SIM_BINARY(float, sim_fmaxf, float, float, (float)sim_fmax(x, y))
SIM_BINARY(float, sim_fminf, float, float, (float)sim_fmin(x, y))
#define fmaxf sim_fmaxf
#define fminf sim_fminf
namespace std
{
using ::fmaxf, ::fminf;
}

// The compiler is told not to fuse or reorder, so plain arithmetic already rounds to nearest.
SIM_BINARY(float, __fadd_rn, float, float, x + y)
SIM_BINARY(float, __fsub_rn, float, float, x - y)
SIM_BINARY(float, __fmul_rn, float, float, (x) * (y))
SIM_BINARY(float, __fdiv_rn, float, float, x / y)
SIM_BINARY(float, __fdividef, float, float, fabsf(y) > 0x1p126f ? x * copysignf(0, y) : x / y)
SIM_BINARY(float, fdividef, float, float, x / y)
SIM_BINARY(double, __dadd_rn, double, double, x + y)
SIM_BINARY(double, __dsub_rn, double, double, x - y)
SIM_BINARY(double, __dmul_rn, double, double, (x) * (y))
SIM_BINARY(double, __ddiv_rn, double, double, x / y)
SIM_UNARY(float, __frcp_rn, float, 1 / x)
SIM_UNARY(float, normcdff, float, (float)(erfc(-x *M_SQRT1_2) / 2))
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

// These are all of CUDA's overloads, so the same calls are ambiguous.
#define SIM_MIN_MAX(R, T, U)                                                                       \
    SIM_BINARY(R, min, T, U, (R)x < (R)y ? (R)x : (R)y)                                            \
    SIM_BINARY(R, max, T, U, (R)x > (R)y ? (R)x : (R)y)
#define SIM_INTEGER_MIN_MAX(T)                                                                     \
    SIM_MIN_MAX(T, T, T)                                                                           \
    SIM_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                \
    SIM_MIN_MAX(unsigned T, T, unsigned T)                                                         \
    SIM_MIN_MAX(unsigned T, unsigned T, T)
#define SIM_REAL_MIN_MAX(R, T, U)                                                                  \
    SIM_BINARY(R, min, T, U, (R)sim_fmin(x, y))                                                    \
    SIM_BINARY(R, max, T, U, (R)sim_fmax(x, y))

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
SIM_BINARY(unsigned long long, ullmin, unsigned long long, unsigned long long, min(x, y))
SIM_BINARY(unsigned long long, ullmax, unsigned long long, unsigned long long, max(x, y))

SIM_INLINE void __nanosleep(unsigned)
{
}
