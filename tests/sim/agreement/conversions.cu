// The intrinsics that convert numbers and work on bits, on seeded inputs and at the edges.
#include "digest.h"

// Any bits at all; or a whole number or a half, of any size; or an infinity.
static __device__ float real(unsigned i)
{
    if (i % 1024 == 0)
        return i % 2048 ? INFINITY : -INFINITY;
    return i % 3 ? (float)integer(i) / (i % 3 == 1 ? 2 : 0.25f) : __uint_as_float(scramble(i));
}

static __device__ double wide(unsigned i)
{
    return i % 5 ? (double)real(i) : (double)integer(i) / 2;
}

static __device__ unsigned word(unsigned i, unsigned which)
{
    return (unsigned)scramble(i + which * INPUTS);
}

// Which NaN comes out is not part of the agreement.
static __device__ float plain(float x)
{
    return x == x ? x : 0.125f;
}

#define ROUNDINGS(name, x)                                                                         \
    DIGEST(name##_rn(x(i)));                                                                       \
    DIGEST(name##_rz(x(i)));                                                                       \
    DIGEST(name##_rd(x(i)));                                                                       \
    DIGEST(name##_ru(x(i)))

int main(int, char **argv)
{
    shown_word = argv[1];
    ROUNDINGS(__float2int, real);
    ROUNDINGS(__float2uint, real);
    ROUNDINGS(__float2ll, real);
    ROUNDINGS(__float2ull, real);
    ROUNDINGS(__double2int, wide);
    ROUNDINGS(__double2uint, wide);
    ROUNDINGS(__double2ll, wide);
    ROUNDINGS(__double2ull, wide);
    DIGEST(__int2float_rn((int)integer(i)));
    DIGEST(__uint2float_rn((unsigned)integer(i)));
    DIGEST(__ll2float_rn(integer(i)));
    DIGEST(__ull2float_rn(integer(i)));
    DIGEST(__ll2double_rn(integer(i)));
    DIGEST(plain(__double2float_rn(wide(i))));
    DIGEST(__saturatef(real(i)));
    DIGEST(plain(__fdividef(real(i), i % 2 ? 0x1p127f : -4.0f)));
    DIGEST(plain(fdividef(real(i), i % 2 ? 0x1p127f : -4.0f)));
    DIGEST(plain(__frcp_rn(real(i))));
    DIGEST(plain(__frsqrt_rn(real(i))));
    DIGEST(plain(__fmaf_rn(real(i), real(i + 1), real(i + 2))));
    DIGEST(
        plain(fmaxf(i % 4 ? real(i) : 0.0f * real(i), i % 8 ? real(i + 1) : 0.0f * real(i + 1))));
    DIGEST(plain(min(i % 4 ? real(i) : 0.0f * real(i), i % 8 ? real(i + 1) : 0.0f * real(i + 1))));
    DIGEST(min((int)integer(i), word(i, 1)));
    DIGEST(__popcll(integer(i)) + 100 * __clzll(integer(i)) + 10000 * __ffsll(integer(i)));
    DIGEST(__popc(integer(i)) + 100 * __clz((int)integer(i)) + 10000 * __ffs((int)integer(i)));
    DIGEST(__brevll(integer(i)) ^ __brev(word(i, 0)));
    DIGEST(__mul24(word(i, 0), word(i, 1)) ^ __umul24(word(i, 2), word(i, 3)));
    DIGEST(__mulhi(word(i, 0), word(i, 1)) ^ __umulhi(word(i, 2), word(i, 3)));
    DIGEST(__umul64hi(integer(i), integer(i + 1)));
    DIGEST(__byte_perm(word(i, 0), word(i, 1), word(i, 2)));
    DIGEST(__funnelshift_l(word(i, 0), word(i, 1), i) ^ __funnelshift_r(word(i, 2), word(i, 3), i));
    DIGEST(__dp4a((int)word(i, 0), (int)word(i, 1), (int)i) ^ __dp4a(word(i, 2), word(i, 3), i));
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
