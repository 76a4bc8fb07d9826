// bfloat16: 8 bits of exponent, as in a float, and 7 of fraction.
#pragma once
#include "cuda_fp16.h"

#define SIM_SCALAR __nv_bfloat16
#define SIM_PAIR __nv_bfloat162
#define SIM_NAME(before, after) before##bfloat16##after
#define SIM_FRACTION_BITS 7
#include "sim/half.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
