// What the runtime's calls return. Nothing here depends on the size of the GPU.
#include <assert.h>
#include <stdio.h>

// The call's own result, and then the error that it leaves for cudaGetLastError.
static void show(const char *text, cudaError_t error)
{
    printf("%s: %s, then %s\n", text, cudaGetErrorName(error),
           cudaGetErrorName(cudaGetLastError()));
}
#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) ((__VA_ARGS__), show(#__VA_ARGS__, cudaPeekAtLastError()))

__device__ int variable = 5;
__constant__ int constants[4];

static __global__ void store(int *p)
{
    *p = ++variable;
}

static __global__ void __launch_bounds__(128) bounded()
{
}

template <int Static> static __global__ void roomy(int *p)
{
    __shared__ char fixed[Static];
    extern __shared__ char dynamic[];
    fixed[threadIdx.x] = 1;
    __syncthreads();
    if (p)
        *p = fixed[*p] + dynamic[*p];
}

static __global__ void fails(const int *p)
{
    assert(p);
}

static int copies, destructions;

struct Handle {
    int *data;
    Handle(int *given) : data(given)
    {
    }
    Handle(const Handle &other) : data(other.data)
    {
        copies++;
    }
    ~Handle()
    {
        destructions++;
    }
};

template <class T> static __global__ void by_value(Handle h, T value)
{
    if (threadIdx.x == 0)
        *h.data = value;
}

static void memory(void)
{
    char *d, *pinned, h[64] = {0};
    void *p = h;
    cudaMalloc(&d, sizeof h);
    cudaMallocHost(&pinned, sizeof h);
    SHOW(cudaMemset(d, 0, sizeof h));
    SHOW(cudaMemcpy2D(d, 8, h, 8, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(d, 32, h, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, h, 8, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, h, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d + 60, h, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(h, d, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(h, d, 8, cudaMemcpyDefault));
    SHOW(cudaMemset(h, 0, 8));
    SHOW(cudaMemset(pinned, 0, 8));
    SHOW(cudaMemset(d, 0, 65));
    SHOW(cudaMemcpyToSymbol(constants, h, 20));
    SHOW(cudaMemcpyToSymbol(constants, h, 8, 12));
    SHOW(cudaMemcpyToSymbol(constants, h, 8, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(h, constants, 8, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToSymbol(h, h, 4));
    SHOW(cudaMalloc(&p, 0));
    printf("%s\n", p ? "not null" : "null");
    p = h;
    SHOW(cudaMallocManaged(&p, 0));
    printf("%s\n", p ? "not null" : "null");
    p = h;
    SHOW(cudaMallocHost(&p, 0));
    printf("%s\n", p ? "not null" : "null");
    SHOW(cudaMalloc(&p, (size_t)1 << 50));
    SHOW(cudaMalloc((void **)NULL, 4));
    SHOW(cudaHostGetDevicePointer(&p, h, 0));
    SHOW(cudaHostGetDevicePointer(&p, pinned, 0));
    SHOW(cudaFree(h));
    SHOW(cudaFree(d + 1));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(d));
    SHOW(cudaFree(d));
    SHOW(cudaFree(d));
}

static void events(void)
{
    cudaEvent_t untimed, first, unused;
    cudaStream_t stream;
    float ms;
    int value;
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    cudaEventCreate(&first);
    cudaEventCreate(&unused);
    cudaEventRecord(untimed);
    cudaEventRecord(first);
    cudaDeviceSynchronize();
    SHOW(cudaEventElapsedTime(&ms, untimed, first));
    SHOW(cudaEventElapsedTime(&ms, first, unused));
    SHOW(cudaEventElapsedTime(NULL, first, first));
    SHOW(cudaEventQuery(unused));
    SHOW(cudaEventSynchronize(unused));
    SHOW(cudaStreamWaitEvent(0, unused));
    SHOW(cudaEventRecord(NULL));
    SHOW(cudaEventSynchronize(NULL));
    SHOW(cudaEventDestroy(NULL));
    SHOW(cudaEventCreateWithFlags(&unused, 64));
    SHOW(cudaStreamCreateWithFlags(&stream, 64));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaSetDevice(99));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
}

static void launches(void)
{
    const cudaFuncAttribute most = cudaFuncAttributeMaxDynamicSharedMemorySize;
    LAUNCH(bounded<<<1, 2048>>>());
    LAUNCH(bounded<<<0, 32>>>());
    LAUNCH(bounded<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(bounded<<<dim3(1, 65536), 32>>>());
    LAUNCH(bounded<<<1, 256>>>());
    SHOW(cudaLaunchKernel((void *)bounded, 1, 2048, NULL));
    SHOW(cudaLaunchCooperativeKernel((void *)bounded, 1 << 20, 32, NULL));
    LAUNCH(roomy<1024><<<1, 32, 47 * 1024>>>(NULL));
    LAUNCH(roomy<1024><<<1, 32, 48 * 1024>>>(NULL));
    SHOW(cudaFuncSetAttribute(roomy<1024>, most, 50 * 1024));
    LAUNCH(roomy<1024><<<1, 32, 50 * 1024>>>(NULL));
    LAUNCH(roomy<1024><<<1, 32, 60 * 1024>>>(NULL));
    LAUNCH(roomy<2048><<<1, 32, 50 * 1024>>>(NULL));
    SHOW(cudaFuncSetAttribute(roomy<1024>, most, 1024));
    LAUNCH(roomy<1024><<<1, 32, 2048>>>(NULL));
    SHOW(cudaFuncSetAttribute(roomy<1024>, most, 1 << 20));

    cudaDeviceProp gpu;
    cudaFuncAttributes about;
    int fit = 0, grid = 0, block = 0;
    cudaGetDeviceProperties(&gpu, 0);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, roomy<40960>, 256, 0));
    printf("blocks of 41 KiB fill it: %d\n", (size_t)fit == gpu.sharedMemPerMultiprocessor / 41984);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, roomy<2048>, 256, 50 * 1024));
    printf("fit %d\n", fit);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, bounded, 256, 0));
    printf("fit %d\n", fit > 0);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, bounded, 0, 0));
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
    printf("block %d\n", block);
    SHOW(cudaFuncGetAttributes(&about, roomy<2048>));
    printf("static %zu, dynamic %d\n", about.sharedSizeBytes, about.maxDynamicSharedSizeBytes);
    SHOW(cudaFuncGetAttributes(&about, bounded));
    printf("threads %d\n", about.maxThreadsPerBlock);
}

static void lifetimes(void)
{
    int *d, h = 0;
    cudaMalloc(&d, sizeof h);
    const Handle handle(d);
    by_value<<<1, 64>>>(handle, 1);
    printf("as many copies as destructions: %d\n", copies == destructions);
    printf("copies %d\n", copies);
    store<<<1, 1>>>(d);
    SHOW(cudaDeviceReset());
    SHOW(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(&h, variable, sizeof h));
    printf("variable %d\n", h);

    fails<<<1, 1>>>(NULL);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMalloc(&d, sizeof h));
    SHOW(cudaGetDeviceCount(&h));
}

int main()
{
    memory();
    events();
    launches();
    lifetimes();
    const int codes[] = {0,   1,   2,   9,   12,  13,  21,  35,  98,  100, 101, 400,
                         600, 700, 701, 702, 710, 716, 719, 720, 801, 999, 555};
    for (const int code : codes)
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
}
