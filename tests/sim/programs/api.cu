// The runtime API: what works, and the host's mistakes.
// flags: --expt-relaxed-constexpr
#include "check.h"
#include <algorithm>
#include <numeric>
#include <cuda_profiler_api.h>

__device__ int counter;
__device__ float totals[4];
static float host_array[64];

__global__ void twice(float *x)
{
    x[threadIdx.x] *= 2;
}
__global__ void from_static(const float *x, float *y)
{
    *y = x[5]; // error: bad-pointer
}

__global__ void from_stack(const float *x, float *y)
{
    *y = x[5]; // error: bad-pointer
}

__global__ void from_null(const float *x, float *y)
{
    *y = x[5]; // error: bad-pointer
}

__global__ void from_freed(const float *x, float *y)
{
    *y = x[5]; // error: bad-pointer
}

__global__ void from_copy(const float *x, float *y)
{
    *y = x[5]; // error: uninit-global
}

__global__ void add_one(double *x)
{
    atomicAdd(x, 1); // error: uninit-global
}

__global__ void __launch_bounds__(32) small(float *x)
{
    x[threadIdx.x] = 0;
}

__global__ void big_shared(float *x)
{
    extern __shared__ float s[];
    s[20000] = 3;
    *x = s[20000];
}

static void correct(void)
{
    float *managed, *pinned, *device = filled(32, 1.0f), ms = -1;
    cudaStream_t stream;
    cudaEvent_t start, stop;
    cudaStreamCreate(&stream);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaMallocHost(&pinned, 128);
    cudaMallocManaged(&managed, 128);
    std::fill(pinned, pinned + 32, 3.0f);
    for (int i = 0; i < 32; i++)
        sscanf("5", "%f", &managed[i]); // a write that no hook sees
    CHECK(!cudaProfilerStart() && !cudaFuncSetCacheConfig(twice, cudaFuncCachePreferShared));
    CHECK(!cudaMemPrefetchAsync(managed, 128, {cudaMemLocationTypeDevice, 0}, 0, stream));
    cudaEventRecord(start, stream);
    cudaMemcpyAsync(device, pinned, 128, cudaMemcpyHostToDevice, stream);
    twice<<<1, 32, 0, stream>>>(device);
    twice<<<1, 32, 0, stream>>>(managed);
    cudaMemcpyAsync(pinned, device, 128, cudaMemcpyDeviceToHost, stream);
    cudaEventRecord(stop, stream);
    cudaEventSynchronize(stop);
    CHECK(cudaEventElapsedTime(&ms, start, stop) == cudaSuccess && ms >= 0);
    CHECK(pinned[31] == 6 && managed[31] == 10);

    void *arguments[] = {&device};
    const void *erased = reinterpret_cast<const void *>(&twice);
    CHECK(cudaLaunchKernel(erased, 1, 32, arguments) == cudaSuccess && fetch(device) == 12);
    cudaFuncSetAttribute(big_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000);
    big_shared<<<1, 1, 90000>>>(device);
    CHECK(fetch(device) == 3);

    cudaDeviceProp p;
    int blocks = 0, sms = 0;
    cudaGetDeviceProperties(&p, 0);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, twice, 256, 0);
    CHECK(sms == p.multiProcessorCount && blocks * 256 == p.maxThreadsPerMultiProcessor);
    CHECK(!cudaFreeHost(pinned) && !cudaFree(managed) && !cudaFree(0) && !cudaGetLastError());
    CHECK(cudaMalloc(&device, (size_t)1 << 50) == cudaErrorMemoryAllocation);
    CHECK(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
}

static void launches(float *device)
{
    twice<<<0, 32>>>(device);             // error: bad-launch
    twice<<<1, dim3(32, 33)>>>(device);   // error: bad-launch
    twice<<<dim3(1, 70000), 1>>>(device); // error: bad-launch
    CHECK(cudaDeviceSynchronize() == cudaSuccess && recover() == cudaErrorInvalidValue);
    twice<<<1, 1, 50000>>>(device); // error: bad-launch
    small<<<1, 64>>>(device);       // error: bad-launch
    CHECK(recover() == cudaErrorInvalidValue);
}

static void pointers(float *device)
{
    float local[64] = {0}, *fresh, *managed;
    from_static<<<1, 1>>>(host_array, device);
    CHECK(cudaMemset(device, 0, 4) == cudaErrorIllegalAddress && recover());
    from_stack<<<1, 1>>>(local, device);
    CHECK(recover());
    from_null<<<1, 1>>>(NULL, device);
    CHECK(recover());

    cudaMalloc(&fresh, 256);
    cudaMemcpy(device, fresh, 256, cudaMemcpyDeviceToDevice);
    from_copy<<<1, 1>>>(device, device);
    cudaMemset(fresh, 0, sizeof(float));
    add_one<<<1, 1>>>((double *)fresh);
    cudaFree(fresh);
    cudaFree(fresh); // error: bad-pointer
    from_freed<<<1, 1>>>(fresh, device);
    CHECK(recover());

    void *address;
    twice<<<1, 1>>>(totals); // error: bad-pointer
    CHECK(recover());
    cudaMemcpy(totals, local, 4, cudaMemcpyHostToDevice); // error: bad-pointer
    cudaMemset(&counter, 0, 4);                           // error: bad-pointer
    CHECK(recover() && !cudaGetSymbolAddress(&address, totals) && !cudaMemset(address, 0, 4));
    twice<<<1, 1>>>((float *)address);

    local[0] = device[0];                                       // error: bad-pointer
    counter = 0;                                                // error: bad-pointer
    memset(device, 0, 8);                                       // error: bad-pointer
    cudaMemcpy(local, device, 256, cudaMemcpyHostToDevice);     // error: bad-pointer
    cudaMemcpy(&device, local, 8, cudaMemcpyHostToDevice);      // error: bad-pointer
    cudaMemcpyToSymbol(&counter, local, 4);                     // error: bad-pointer
    cudaMemcpy(device + 1, local, 256, cudaMemcpyHostToDevice); // error: oob-global
    free(device);                                               // error: bad-pointer
    cudaMallocManaged(&managed, 4);
    managed[0] = 1;
    managed[1] = 1; // error: oob-global
    twice<<<1, 1>>>(managed);
    local[0] = managed[0]; // error: race-global
}

__global__ void larger(float *x)
{
    x[0] = std::max(x[0], x[64]); // error: oob-global
}

struct Owner {
    float *data = filled(64, 1.0f);
    ~Owner() { cudaFree(data); } // error: bad-pointer
};

// The host's copy of the argument frees it a second time, but not under the kernel.
__global__ void by_value(Owner owner, float *sum)
{
    atomicAdd(sum, owner.data[threadIdx.x]);
}

// What goes wrong inside the standard library is reported at the call.
static void library(float *device)
{
    float local[64];
    larger<<<1, 1>>>(device);
    std::copy(device, device + 64, local);                // error: bad-pointer
    local[0] = std::accumulate(device, device + 64, 0.f); // error: bad-pointer
}

int main()
{
    float *sum = filled(1, 0.0f);
    {
        Owner owner;
        by_value<<<1, 64>>>(owner, sum);
    }
    CHECK(fetch(sum) == 64 && recover() == cudaErrorInvalidValue);
    library(filled(64, 1.0f));
    launches(filled(64, 1.0f));
    correct();
    pointers(filled(64, 1.0f));
    puts("finished");
}
