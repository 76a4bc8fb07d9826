// Step 22's prefetch.
#ifndef PREFETCH_CUH
#define PREFETCH_CUH

// Asks the L2 cache to fetch 128 bytes, and does not wait. It is only a hint.
static inline __device__ void prefetch(const void *address)
{
#ifdef __NVCC__ // the simulator has no cache, and no PTX
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#endif
}

#endif
