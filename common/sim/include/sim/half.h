// A 16-bit floating-point type, its pair, and their functions. cuda_fp16.h and cuda_bf16.h each
// include this once. SIM_NAME(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
//
// The types have CUDA's constructors and conversions, so the same expressions are ambiguous.
#include "../cuda_runtime.h"

#define SIM_PASTE(a, b) a##b
#define SIM_RAW(type) SIM_PASTE(type, _raw)
#define SIM_BITS(bits) SIM_SCALAR(SIM_RAW(SIM_SCALAR){(unsigned short)(bits)})
#define SIM_ROUND(x) SIM_BITS(sim_half_round(SIM_FRACTION_BITS, x, SIM_TO_NEAREST))
#define SIM_FROM_INTEGER(x, mode)                                                                  \
    sim_half_from_integer(SIM_FRACTION_BITS, x < 0, x < 0 ? -(uint64_t)x : x, mode)
#define SIM_FLOAT(x) (x).operator float()
#define SIM_DOUBLE(x) (double)SIM_FLOAT(x)

struct SIM_RAW(SIM_SCALAR) {
    unsigned short x;
};
struct alignas(4) SIM_RAW(SIM_PAIR) {
    unsigned short x, y;
};

#define SIM_TO_INTEGER(T)                                                                          \
    SIM_FUNCTION(operator T() const, sim::to_integer<T>(truncf(SIM_FLOAT(*this))))
#define SIM_INTEGER(T)                                                                             \
    SIM_TO_INTEGER(T)                                                                              \
    SIM_INLINE SIM_SCALAR(T x) : __x(SIM_FROM_INTEGER(x, SIM_TO_NEAREST))                          \
    {                                                                                              \
    }
#define SIM_INTEGERS(T) SIM_INTEGER(T) SIM_INTEGER(unsigned T)

struct SIM_SCALAR {
    using sim_raw = SIM_RAW(SIM_SCALAR);
    static constexpr int sim_fraction_bits = SIM_FRACTION_BITS;
    unsigned short __x;

    SIM_SCALAR() = default;
    SIM_INLINE constexpr SIM_SCALAR(const sim_raw &raw) : __x(raw.x)
    {
    }
    SIM_INLINE SIM_SCALAR(float x) : __x(sim_half_narrow(SIM_FRACTION_BITS, x, false))
    {
    }
    SIM_INLINE SIM_SCALAR(double x) : __x(sim_half_narrow(SIM_FRACTION_BITS, x, true))
    {
    }
    template <class Other, class = std::enable_if_t<Other::sim_fraction_bits != SIM_FRACTION_BITS>>
    SIM_INLINE explicit SIM_SCALAR(const Other &x) : SIM_SCALAR(SIM_FLOAT(x))
    {
    }
    SIM_FUNCTION(SIM_SCALAR &operator=(const sim_raw &raw), (__x = raw.x, *this))
    SIM_FUNCTION(void operator=(const sim_raw &raw) volatile, (void)(__x = raw.x))
    SIM_FUNCTION(void operator=(const volatile sim_raw &raw) volatile, (void)(__x = raw.x))
    SIM_FUNCTION(operator sim_raw() const, {__x})
    SIM_FUNCTION(operator sim_raw() const volatile, {__x})
    SIM_FUNCTION(operator float() const, sim_half_to_float(SIM_FRACTION_BITS, __x))
    SIM_FUNCTION(constexpr operator bool() const, __x & 0x7fff)
    SIM_TO_INTEGER(char)
    SIM_TO_INTEGER(signed char)
    SIM_TO_INTEGER(unsigned char)
    SIM_INTEGERS(short)
    SIM_INTEGERS(int)
    SIM_INTEGERS(long)
    SIM_INTEGERS(long long)
};

struct alignas(4) SIM_PAIR {
    SIM_SCALAR x, y;

    SIM_PAIR() = default;
    SIM_INLINE constexpr SIM_PAIR(const SIM_SCALAR &x, const SIM_SCALAR &y) : x(x), y(y)
    {
    }
    SIM_INLINE SIM_PAIR(SIM_RAW(SIM_PAIR) raw) : x(SIM_BITS(raw.x)), y(SIM_BITS(raw.y))
    {
    }
    SIM_FUNCTION(operator SIM_RAW(SIM_PAIR)() const, {x.__x, y.__x})
};

#include "half_arithmetic.h"
#include "half_conversions.h"

#undef SIM_SCALAR
#undef SIM_PAIR
#undef SIM_NAME
#undef SIM_FRACTION_BITS
