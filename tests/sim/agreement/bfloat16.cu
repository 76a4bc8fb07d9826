// The cases of half.cu, for bfloat16.
#include <cuda_bf16.h>

#define BFLOAT16
#define NAME bfloat16
#define PAIR bfloat162
typedef __nv_bfloat16 Scalar;
typedef __nv_bfloat162 Pair;
enum { FRACTION_BITS = 7, INFINITE = 0x7f80 };

#include "half.cu" // NOLINT(bugprone-suspicious-include)
