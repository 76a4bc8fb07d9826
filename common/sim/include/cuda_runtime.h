// CUDA C++ for the simulator. Like nvcc, common/sim/compile includes this ahead of every file.
#pragma once

#ifndef __cplusplus
#include "sim/abi.h" // a C file gets only the runtime API
#else

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

#define __CUDACC__ 1
#ifdef SIM_SM_90 // one such file makes the whole program's GPU a newer one
#define __CUDA_ARCH__ 900
extern "C" __attribute__((weak)) const char sim_sm_90 = 1;
#else
#define __CUDA_ARCH__ 800
#endif

// The helper_cuda.h of NVIDIA's samples looks for these.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

// The rewriter acts on these words. They are macros only so that #ifdef finds them.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__

#define __forceinline__ inline
#define __grid_constant__
#define __builtin_assume(condition) ((void)0)
#define __align__(bytes) __attribute__((aligned(bytes)))

// Inlined even at -O0, so that each call has its own address and is reported at the caller's line.
#define SIM_INLINE inline __attribute__((always_inline))

#include "cuda_runtime_api.h"
#include "sim/abi.h"
#include "sim/atomics.h"
#include "sim/hints.h"
#include "sim/intrinsics.h"
#include "sim/launch.h"
#include "sim/launch_config.h"
#include "sim/memory.h"
#include "sim/sync.h"
#include "sim/vectors.h"

#ifdef SIM_SM_90
#include "sim/clusters.h"
#endif

#endif
