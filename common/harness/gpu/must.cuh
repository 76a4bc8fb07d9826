// The check on every CUDA call that the harness makes for itself.
#pragma once

#include "harness/status.h"

#include <cuda_runtime.h>
#include <err.h>

#define MUST(call) must((call), #call)

static inline void must(cudaError_t status, const char *call)
{
    if (status == cudaErrorMemoryAllocation)
        errx(CANNOT_RUN,
             "the GPU is out of memory; choose a smaller size, or stop what else uses it");
    if (status != cudaSuccess)
        errx(CANNOT_RUN, "%s failed: %s", call, cudaGetErrorString(status));
}
