// Programmatic dependent launch: a kernel may start before the one ahead of it has ended. It needs
// sm_90, and elsewhere these are a plain launch and two empty functions. Step 29 explains them.
#ifndef EARLY_CUH
#define EARLY_CUH

#include "launch.cuh"

// Once every block has called this, the next kernel in the stream may start.
static inline __device__ void let_next_kernel_start(void)
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Returns when the kernel before has ended, and its writes can be seen.
static inline __device__ void wait_for_kernel_before(void)
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

// Code that was compiled for an older GPU has no wait in it, even when it runs on a new one.
template <class Kernel> static bool can_start_early(Kernel kernel)
{
    return CUDART_VERSION >= 12000 && runs_as_sm_90(kernel);
}

// kernel<<<grid, block, 0, stream>>>(arguments...), which starts early if `early` and if it can.
template <class Kernel, class... Arguments>
static void launch_early(bool early, Kernel kernel, dim3 grid, dim3 block, cudaStream_t stream,
                         Arguments... arguments)
{
    if (!early || !can_start_early(kernel)) {
        kernel<<<grid, block, 0, stream>>>(arguments...);
        return;
    }
#if CUDART_VERSION >= 12000
    cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {grid, block, 0, stream, &attribute, 1};
    cudaLaunchKernelEx(&config, kernel, arguments...);
#endif
}

#endif
