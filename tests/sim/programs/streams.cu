// Work that is used before it has been waited for, beside the same work done right.
#include "check.h"

__global__ void set(float *x, int stride) { x[threadIdx.x * stride] = 1; }
__global__ void total(const float *x, float *sum) { atomicAdd(sum, x[threadIdx.x]); }

int main()
{
    float *x = filled(64, 0.0f), *sum = filled(1, 0.0f), *pinned, *managed, local, ms;
    cudaMallocHost(&pinned, 256);
    cudaMallocManaged(&managed, 256);
    cudaStream_t a, b, free_running;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaStreamCreateWithFlags(&free_running, cudaStreamNonBlocking);
    cudaEvent_t event;
    cudaEventCreate(&event);

    float *partly, results[64];
    cudaMalloc(&partly, sizeof results);
    set<<<1, 60>>>(partly, 1);
    cudaMemcpy(results, partly, 240, cudaMemcpyDeviceToHost);
    cudaMemcpy(results, partly, 256, cudaMemcpyDeviceToHost); // warning: uninit-global

    // Two streams: with no order, with an event recorded too early, and with one in its place.
    set<<<1, 64, 0, a>>>(x, 1);
    total<<<1, 64, 0, b>>>(x, sum); // error: race-stream
    cudaDeviceSynchronize();
    cudaEventRecord(event, a);
    set<<<1, 64, 0, a>>>(x, 1);
    cudaStreamWaitEvent(b, event);
    total<<<1, 64, 0, b>>>(x, sum); // error: race-stream
    cudaDeviceSynchronize();
    set<<<1, 64, 0, a>>>(x, 1);
    cudaEventRecord(event, a);
    cudaStreamWaitEvent(b, event);
    total<<<1, 64, 0, b>>>(x, sum);
    cudaMemsetAsync(x, 0, 256, a); // error: race-stream
    cudaDeviceSynchronize();

    // Halves, interleaved elements and atomics need no order. The default stream waits for these.
    set<<<1, 32, 0, a>>>(x, 1);
    set<<<1, 32, 0, b>>>(x + 32, 1);
    set<<<1, 64>>>(x, 1);
    set<<<1, 32, 0, a>>>(x, 2);
    set<<<1, 32, 0, b>>>(x + 1, 2);
    cudaMemset(sum, 0, 4);
    total<<<1, 64, 0, a>>>(x, sum);
    total<<<1, 64, 0, b>>>(x, sum);
    CHECK(fetch(sum) == 128);

    cudaMemset(sum, 0, 4);
    total<<<1, 64, 0, free_running>>>(x, sum); // error: race-stream
    cudaStreamSynchronize(0);
    cudaMemcpyAsync(&local, sum, 4, cudaMemcpyDeviceToHost, free_running); // pageable, so it waits
    CHECK(local == 64 && fetch(sum) == 64);

    set<<<1, 1, 0, a>>>(sum, 1);
    cudaFreeAsync(sum, b); // error: race-stream

    // The host and an asynchronous copy.
    cudaMemcpyAsync(pinned, x, 128, cudaMemcpyDeviceToHost, a);
    cudaMemcpyAsync(pinned + 32, x + 32, 128, cudaMemcpyDeviceToHost, b);
    local = pinned[0]; // error: race-stream
    cudaStreamSynchronize(a);
    local = pinned[31];
    local = pinned[32]; // error: race-stream
    cudaStreamSynchronize(b);
    cudaMemcpyAsync(x, pinned, 256, cudaMemcpyHostToDevice, a);
    local = pinned[5];
    pinned[5] = 2; // error: race-stream
    while (cudaStreamQuery(a) == cudaErrorNotReady) {}
    pinned[5] = 2;

    // Calls that do not wait for a kernel.
    cudaEventRecord(event);
    set<<<1, 64>>>(managed, 1);
    cudaEventSynchronize(event);
    local = managed[0]; // error: race-global
    cudaMemcpy(x, x + 32, 4, cudaMemcpyDeviceToDevice);
    local = managed[1]; // error: race-global
    cudaEventRecord(event);
    cudaEventElapsedTime(&ms, event, event); // warning: race-stream
    cudaEventSynchronize(event);
    cudaEventElapsedTime(&ms, event, event);
    local = managed[2];

    puts("finished");
}
