// Part of half.h: converting, packing and moving 16-bit floating-point values.

#define SIM_ROUNDED(name, T, suffix, mode, whole)                                                  \
    SIM_UNARY(T, SIM_NAME(__, 2##name##suffix), SIM_SCALAR,                                        \
              sim::to_integer<T>(whole(SIM_FLOAT(x))))                                             \
    SIM_UNARY(SIM_SCALAR, SIM_NAME(__##name##2, suffix), T, SIM_BITS(SIM_FROM_INTEGER(x, mode)))
#define SIM_ROUNDINGS(name, T)                                                                     \
    SIM_ROUNDED(name, T, _rn, SIM_TO_NEAREST, rintf)                                               \
    SIM_ROUNDED(name, T, _rz, SIM_TO_ZERO, truncf)                                                 \
    SIM_ROUNDED(name, T, _rd, SIM_DOWNWARD, floorf)                                                \
    SIM_ROUNDED(name, T, _ru, SIM_UPWARD, ceilf)
#define SIM_DIRECTED(suffix, mode)                                                                 \
    SIM_UNARY(SIM_SCALAR, SIM_NAME(__float2, suffix), float,                                       \
              SIM_BITS(sim_half_round(SIM_FRACTION_BITS, x, mode)))

SIM_ROUNDINGS(short, short)
SIM_ROUNDINGS(ushort, unsigned short)
SIM_ROUNDINGS(int, int)
SIM_ROUNDINGS(uint, unsigned)
SIM_ROUNDINGS(ll, long long)
SIM_ROUNDINGS(ull, unsigned long long)
SIM_DIRECTED(_rz, SIM_TO_ZERO)
SIM_DIRECTED(_rd, SIM_DOWNWARD)
SIM_DIRECTED(_ru, SIM_UPWARD)
SIM_UNARY(SIM_SCALAR, SIM_NAME(__float2, _rn), float, x)
SIM_UNARY(SIM_SCALAR, SIM_NAME(__float2, ), float, x)
SIM_UNARY(SIM_SCALAR, SIM_NAME(__double2, ), double, x)
SIM_UNARY(float, SIM_NAME(__, 2float), SIM_SCALAR, x)
SIM_UNARY(signed char, SIM_NAME(__, 2char_rz), SIM_SCALAR, x)
SIM_UNARY(unsigned char, SIM_NAME(__, 2uchar_rz), SIM_SCALAR, x)
SIM_UNARY(short, SIM_NAME(__, _as_short), SIM_SCALAR, x.__x)
SIM_UNARY(unsigned short, SIM_NAME(__, _as_ushort), SIM_SCALAR, x.__x)
SIM_UNARY(SIM_SCALAR, SIM_NAME(__short_as_, ), short, SIM_BITS(x))
SIM_UNARY(SIM_SCALAR, SIM_NAME(__ushort_as_, ), unsigned short, SIM_BITS(x))

#define SIM_JOIN(a, b) SIM_PASTE(a, b)
SIM_UNARY(SIM_PAIR, SIM_JOIN(SIM_NAME(__, 2), SIM_NAME(, 2)), SIM_SCALAR, SIM_PAIR(x, x))
SIM_UNARY(SIM_PAIR, SIM_NAME(__float2, 2_rn), float, SIM_PAIR(x, x))
SIM_UNARY(SIM_PAIR, SIM_NAME(__float22, 2_rn), float2, SIM_PAIR(x.x, x.y))
SIM_UNARY(float2, SIM_NAME(__, 22float2), SIM_PAIR, make_float2(x.x, x.y))
SIM_UNARY(float, __low2float, SIM_PAIR, x.x)
SIM_UNARY(float, __high2float, SIM_PAIR, x.y)
SIM_UNARY(SIM_SCALAR, SIM_NAME(__low2, ), SIM_PAIR, x.x)
SIM_UNARY(SIM_SCALAR, SIM_NAME(__high2, ), SIM_PAIR, x.y)
SIM_UNARY(SIM_PAIR, SIM_NAME(__low2, 2), SIM_PAIR, SIM_PAIR(x.x, x.x))
SIM_UNARY(SIM_PAIR, SIM_NAME(__high2, 2), SIM_PAIR, SIM_PAIR(x.y, x.y))
SIM_UNARY(SIM_PAIR, __lowhigh2highlow, SIM_PAIR, SIM_PAIR(x.y, x.x))
SIM_BINARY(SIM_PAIR, SIM_NAME(make_, 2), SIM_SCALAR, SIM_SCALAR, SIM_PAIR(x, y))
SIM_BINARY(SIM_PAIR, SIM_NAME(__halves2, 2), SIM_SCALAR, SIM_SCALAR, SIM_PAIR(x, y))
SIM_BINARY(SIM_PAIR, SIM_NAME(__floats2, 2_rn), float, float, SIM_PAIR(x, y))
SIM_BINARY(SIM_PAIR, SIM_NAME(__lows2, 2), SIM_PAIR, SIM_PAIR, SIM_PAIR(x.x, y.x))
SIM_BINARY(SIM_PAIR, SIM_NAME(__highs2, 2), SIM_PAIR, SIM_PAIR, SIM_PAIR(x.y, y.y))

#define SIM_HALF_SHUFFLE(name, Lane)                                                               \
    SIM_FUNCTION(SIM_SCALAR name(unsigned mask, SIM_SCALAR x, Lane lane, int width = 32),          \
                 SIM_BITS(name(mask, (unsigned)x.__x, lane, width)))                               \
    SIM_FUNCTION(SIM_PAIR name(unsigned mask, SIM_PAIR x, Lane lane, int width = 32),              \
                 sim::bits<SIM_PAIR>(name(mask, sim::bits<unsigned>(x), lane, width)))
SIM_HALF_SHUFFLE(__shfl_sync, int)
SIM_HALF_SHUFFLE(__shfl_up_sync, unsigned)
SIM_HALF_SHUFFLE(__shfl_down_sync, unsigned)
SIM_HALF_SHUFFLE(__shfl_xor_sync, int)
