// What the test programs share. A line that must be reported ends in a comment such as
// "error: race-shared", and no other line may be. "strict error: ..." counts only under --strict.
#pragma once
#include <stdio.h>

#define ALL 0xffffffffu
#define CHECK(condition) ((condition) ? 0 : printf("FAILED line %d: %s\n", __LINE__, #condition))

// n values in device memory, the i-th being first + i * step.
template <class T> static T *filled(size_t n, T first = 0, T step = 0)
{
    T *host = new T[n], *data;
    for (size_t i = 0; i < n; i++)
        host[i] = first + (T)i * step;
    cudaMalloc(&data, n * sizeof(T));
    cudaMemcpy(data, host, n * sizeof(T), cudaMemcpyHostToDevice);
    delete[] host;
    return data;
}

template <class T> static T fetch(const T *device)
{
    T value = {};
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

extern "C" void sim_clear_errors(void);

// The error that the last calls left, after which the device works again.
static inline cudaError_t recover(void)
{
    const cudaError_t error = cudaGetLastError();
#ifdef SIM_INLINE // cudaDeviceReset would free the buffers too
    sim_clear_errors();
#endif
    return error;
}
