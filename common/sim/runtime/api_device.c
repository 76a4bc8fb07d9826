// CUDA's calls for errors and the device.
#include "runtime.h"

static cudaError_t last_error, sticky_error;

cudaError_t sim_set_error(cudaError_t error)
{
    return last_error = error;
}

void sim_set_sticky_error(cudaError_t error)
{
    sticky_error = error;
    sim_sticky_error();
}

cudaError_t sim_sticky_error(void)
{
    return sticky_error ? sim_set_error(sticky_error) : cudaSuccess;
}

void sim_clear_errors(void)
{
    last_error = sticky_error = cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

#define NAME_IF(name, value, text) error == (name) ? #name:
#define TEXT_IF(name, value, text) error == (name) ? (text):

const char *cudaGetErrorName(cudaError_t error)
{
    return SIM_ERRORS(NAME_IF) "unrecognized error code";
}

const char *cudaGetErrorString(cudaError_t error)
{
    return SIM_ERRORS(TEXT_IF) cudaGetErrorName(error);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    return device == 0 ? cudaSuccess : sim_set_error(cudaErrorInvalidDevice);
}

// Clock rates and the bus width are 0: the simulator has no speed to claim.
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    *properties = (struct cudaDeviceProp){
        .name = "CPU simulator",
        .totalGlobalMem = sim_memory_limit,
        .totalConstMem = 65536,
        .memPitch = INT32_MAX,
        .sharedMemPerBlock = SIM_STATIC_SHARED_BYTES,
        .sharedMemPerBlockOptin = sim_most_shared_bytes(),
        .sharedMemPerMultiprocessor = sim_most_shared_bytes() + RESERVED_SHARED_BYTES,
        .major = sim_offers_clusters() ? 9 : 8,
        .multiProcessorCount = (int)sim_options.sms,
        .warpSize = WARP,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .maxThreadsPerBlock = MOST_THREADS,
        .maxThreadsDim = {MOST_THREADS, MOST_THREADS, 64},
        .maxGridSize = {INT32_MAX, 65535, 65535},
        .maxThreadsPerMultiProcessor = SIM_THREADS_PER_SM,
        .maxBlocksPerMultiProcessor = SIM_BLOCKS_PER_SM,
        .cooperativeLaunch = 1,
        .clusterLaunch = sim_offers_clusters(),
        .managedMemory = 1,
        .concurrentManagedAccess = 1,
        .unifiedAddressing = 1,
        .canMapHostMemory = 1,
        .deviceOverlap = 1,
    };
    return cudaSetDevice(device);
}

cudaError_t cudaDeviceGetAttribute(int *result, enum cudaDeviceAttr attribute, int device)
{
    struct cudaDeviceProp p;
    if (cudaGetDeviceProperties(&p, device))
        return cudaErrorInvalidDevice;
#define MEMBER_IF(name, value, member) attribute == (name) ? (int)p.member:
    *result = SIM_ATTRIBUTES(MEMBER_IF) - 1;
    return *result < 0 ? sim_set_error(cudaErrorInvalidValue) : cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) ALIAS_OF(cudaRuntimeGetVersion);

cudaError_t cudaDeviceSynchronize(void)
{
    if (sim_check_unsafe("waits for the device", true, CALLER))
        return cudaErrorStreamCaptureUnsupported;
    sim_host_waits(NULL);
    return sim_sticky_error();
}

// A file that was compiled for compute capability 9.0 defines this.
extern const char sim_sm_90 __attribute__((weak));

bool sim_offers_clusters(void)
{
    return &sim_sm_90 != NULL;
}
