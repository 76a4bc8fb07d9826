// What timing asks of the GPU, beyond device.h.
extern "C" {
#include "timing.h"
}
#include "must.cuh"

// 50 to 100 microseconds: long enough for the host to enqueue both events and the work.
static const long long DELAY_CYCLES = 100000;

// Keeps the GPU busy, so that the time between the events has no wait for the host in it.
static __global__ void delay(long long cycles)
{
    const long long begin = clock64();
    while (clock64() - begin < cycles) {
    }
}

static cudaEvent_t start, stop;

void stopwatch_start(void)
{
    if (start == NULL) {
        MUST(cudaEventCreate(&start));
        MUST(cudaEventCreate(&stop));
    }
    delay<<<1, 1>>>(DELAY_CYCLES);
    MUST(cudaEventRecord(start));
}

double stopwatch_stop(void)
{
    MUST(cudaEventRecord(stop));
    MUST(cudaGetLastError());
    MUST(cudaEventSynchronize(stop));

    float milliseconds = 0;
    MUST(cudaEventElapsedTime(&milliseconds, start, stop));
    return 1000.0 * milliseconds;
}

void unpin_cache(void)
{
    MUST(cudaGetLastError());
    if (cudaCtxResetPersistingL2Cache() != cudaSuccess)
        cudaGetLastError(); // not every GPU can pin a line
}

void device_copy(void *to, const void *from, size_t bytes)
{
    MUST(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
}
