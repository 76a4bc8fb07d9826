// Half precision, on all 65,536 values and on seeded pairs. bfloat16.cu includes this file.
#include "digest.h"

#ifndef BFLOAT16
#include <cuda_fp16.h>
#define NAME half
#define PAIR half2
typedef __half Scalar;
typedef __half2 Pair;
enum { FRACTION_BITS = 10, INFINITE = 0x7c00 };
#endif

// OF(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
#define GLUE(before, name, after) before##name##after
#define EXPAND(before, name, after) GLUE(before, name, after)
#define OF(before, after) EXPAND(before, NAME, after)
#define OF_PAIR(before, after) EXPAND(before, PAIR, after)

static __device__ Scalar a(unsigned i)
{
    return OF(__ushort_as_, )((unsigned short)i);
}

// A partner for a(i): any value, or one of like size, or a special one, or a(i) with either sign.
static __device__ Scalar partner(unsigned i, uint64_t random)
{
    const unsigned sign = random & 0x8000, dice = random >> 16 & 15;
    if (dice < 4)
        return a((unsigned)random);
    if (dice < 13)
        return a(sign ^
                 (i + (unsigned)(random >> 32) % (24 << FRACTION_BITS) - (12 << FRACTION_BITS)));
    return a(sign | (dice == 13 ? 0 : dice == 14 ? i : INFINITE + (random & 1)));
}

static __device__ Scalar b(unsigned i)
{
    return partner(i, scramble(i));
}

// The addend of a fused multiply-add: near the product, so that rounding twice would show.
static __device__ Scalar c(unsigned i)
{
    return partner((unsigned)bits_of(__hmul(a(i), b(i))), scramble(i + INPUTS));
}

static __device__ Pair ab(unsigned i)
{
    return Pair(a(i), b(i));
}

static __device__ Pair ba(unsigned i)
{
    return Pair(partner(i, scramble(~i)), a(i));
}

// Floats on each side of every tie between two neighbouring values, and others between them.
static __device__ float between(unsigned i)
{
    const unsigned tie = 1u << (22 - FRACTION_BITS), random = (unsigned)scramble(i);
    const unsigned past = random % 8 < 3 ? tie + random % 8 - 1 : random % 8 == 3 ? 0 : random >> 8;
    return __uint_as_float(__float_as_uint(OF(__, 2float)(a(i))) + past % (2 * tie));
}

static __device__ float any_float(unsigned i)
{
    return __uint_as_float((unsigned)scramble(i));
}

static __device__ double between_doubles(unsigned i)
{
    return __longlong_as_double(__double_as_longlong(between(i)) + (int)(i % 3) - 1);
}

static __device__ Scalar compound(Scalar x, Scalar y)
{
    x += y;
    x -= y++;
    x /= --y;
    x *= y; // last, so that no compiler can fuse it with an addition
    return x;
}

template <class T> static __device__ T shuffled(T x)
{
    x = __shfl_xor_sync(~0u, __shfl_down_sync(~0u, x, 3), 5);
    return __shfl_sync(~0u, __shfl_up_sync(~0u, x, 1, 8), (int)threadIdx.x * 7);
}

__device__ Pair in_global[THREADS];

// The old value and the new.
template <class T> static __device__ uint64_t added(bool shared, T x, T y)
{
    __shared__ Pair in_shared[THREADS];
    T *place = (T *)(shared ? &in_shared[threadIdx.x] : &in_global[threadIdx.x]);
    *place = x;
    const T old = atomicAdd(place, y);
    return bits_of(old) << 32 | bits_of(*place);
}

#define ROUNDINGS(CASE, type)                                                                      \
    CASE(type, _rn);                                                                               \
    CASE(type, _rz);                                                                               \
    CASE(type, _rd);                                                                               \
    CASE(type, _ru)
#define TO(type, mode) DIGEST(OF(__, 2##type##mode)(a(i)))
#define FROM(type, mode) DIGEST(OF(__##type##2, mode)(integer(i)))
#define FROM_FLOAT(x, mode) DIGEST(OF(__float2, mode)(x(i)))
#define INTEGER(type)                                                                              \
    ROUNDINGS(TO, type);                                                                           \
    ROUNDINGS(FROM, type)

static void conversions(void)
{
    DIGEST(OF(__, 2float)(a(i)));
    ROUNDINGS(FROM_FLOAT, between);
    ROUNDINGS(FROM_FLOAT, any_float);
    DIGEST(OF(__double2, )(between_doubles(i)));
    INTEGER(int);
    INTEGER(uint);
    INTEGER(short);
    INTEGER(ushort);
    INTEGER(ll);
    INTEGER(ull);
    DIGEST((int)a(i) + 3u * (unsigned char)a(i) + 5u * (signed char)a(i) + (bool)a(i));
    DIGEST(Pair(Scalar(between_doubles(i)), Scalar((int)integer(i))));
    DIGEST(OF_PAIR(__floats2, _rn)(between(i), any_float(i)));
    DIGEST(OF_PAIR(__, 2float2)(ab(i)));
    DIGEST(OF_PAIR(__lows2, )(__lowhigh2highlow(ab(i)), OF_PAIR(__high2, )(ba(i))));
}

#define BINARY(name, tail)                                                                         \
    DIGEST(name##tail(a(i), b(i)));                                                                \
    DIGEST(name##2##tail(ab(i), ba(i)))

static void arithmetic(void)
{
    BINARY(__hadd, );
    BINARY(__hsub, );
    BINARY(__hmul, );
    BINARY(__hadd, _sat);
    BINARY(__hsub, _sat);
    BINARY(__hmul, _sat);
    BINARY(__hmax, );
    BINARY(__hmin, );
    BINARY(__hmax, _nan);
    BINARY(__hmin, _nan);
    DIGEST(__hdiv(a(i), b(i)));
    DIGEST(__h2div(ab(i), ba(i)));
    DIGEST(__hfma(a(i), b(i), c(i)));
    DIGEST(__hfma_sat(a(i), b(i), c(i)));
    DIGEST(__hfma_relu(a(i), b(i), c(i)));
    DIGEST(__hfma2(ab(i), ba(i), Pair(c(i), a(i))));
    DIGEST(__hneg(a(i)));
    DIGEST(__habs(a(i)));
    DIGEST(__habs2(ab(i)));
    DIGEST(-ab(i));
    DIGEST(compound(a(i), b(i)));
    DIGEST((ab(i) + ba(i)) * ab(i) / ba(i));
    DIGEST(shuffled(a(i)));
    DIGEST(shuffled(ab(i)));
    DIGEST(added(false, a(i), b(i)));
    DIGEST(added(true, a(i), b(i)));
    DIGEST(added(false, ab(i), ba(i)));
    DIGEST(added(true, ab(i), ba(i)));
}

#define COMPARISON(name)                                                                           \
    DIGEST(bits_of(__h##name##2(ab(i), ba(i))) ^ (uint64_t)__h##name##2_mask(ab(i), ba(i)) << 32 ^ \
           __h##name(a(i), b(i)) ^ 2 * __hb##name##2(ab(i), ba(i)))
#define COMPARISONS(name)                                                                          \
    COMPARISON(name);                                                                              \
    COMPARISON(name##u)

static void comparisons(void)
{
    COMPARISONS(eq);
    COMPARISONS(ne);
    COMPARISONS(lt);
    COMPARISONS(le);
    COMPARISONS(gt);
    COMPARISONS(ge);
    DIGEST((a(i) == b(i)) + 2 * (a(i) != b(i)) + 4 * (a(i) < b(i)) + 8 * (a(i) >= b(i)));
    DIGEST((ab(i) == ba(i)) + 2 * (ab(i) != ba(i)) + 4 * (ab(i) > ba(i)) + 8 * (ab(i) <= ba(i)));
    DIGEST(bits_of(__hisnan2(ab(i))) + 4 * __hisnan(a(i)) + __hisinf(a(i)));
}

static void maths(void)
{
    DIGEST(hceil(a(i)));
    DIGEST(hfloor(a(i)));
    DIGEST(htrunc(a(i)));
    DIGEST(hrint(a(i)));
    DIGEST(hsqrt(a(i)));
    DIGEST(hrsqrt(a(i)));
    DIGEST(hrcp(a(i)));
    DIGEST(hexp(a(i)));
    DIGEST(hexp2(a(i)));
    DIGEST(hexp10(a(i)));
    DIGEST(hlog(a(i)));
    DIGEST(hlog2(a(i)));
    DIGEST(hlog10(a(i)));
    DIGEST(hsin(a(i)));
    DIGEST(hcos(a(i)));
    DIGEST(htanh(a(i)));
    DIGEST(h2exp(ab(i)));
    DIGEST(h2sqrt(ab(i)));
}

int main(int, char **argv)
{
    shown_word = argv[1];
    conversions();
    arithmetic();
    comparisons();
    maths();
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
