// Step 00, with every thread adding its product to one sum. That is a race: do not copy it.
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000, BLOCK = 256 };

// A CUDA call reports a failure in its return value. This stops the program if there was one.
static void check(cudaError_t status, const char *what)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "%s failed: %s\n", what, cudaGetErrorString(status));
        exit(2);
    }
}

static __global__ void dot(const float *a, const float *b, size_t n, float *sum)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        *sum += a[i] * b[i];
}

static float dot_on_gpu(const float *a, const float *b, size_t n)
{
    const size_t bytes = n * sizeof(float);
    float *device_a, *device_b, *device_sum;
    check(cudaMalloc(&device_a, bytes), "Allocating a");
    check(cudaMalloc(&device_b, bytes), "Allocating b");
    check(cudaMalloc(&device_sum, sizeof(float)), "Allocating the sum");

    float sum = 0.0f;
    check(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice), "Copying a");
    check(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice), "Copying b");
    check(cudaMemcpy(device_sum, &sum, sizeof sum, cudaMemcpyHostToDevice), "Clearing the sum");

    const size_t blocks = (n + BLOCK - 1) / BLOCK;
    dot<<<blocks, BLOCK>>>(device_a, device_b, n, device_sum);
    check(cudaGetLastError(), "Launching the kernel");
    check(cudaDeviceSynchronize(), "Running the kernel");

    check(cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost), "Copying back");
    check(cudaFree(device_a), "Freeing a");
    check(cudaFree(device_b), "Freeing b");
    check(cudaFree(device_sum), "Freeing the sum");
    return sum;
}

int main(void)
{
    static float a[N], b[N];
    float want = 0.0f;
    for (size_t i = 0; i < N; i++) {
        a[i] = (float)i;
        b[i] = 2.0f;
        want += a[i] * b[i];
    }
    const float sum = dot_on_gpu(a, b, N);
    printf("sum: got %.0f, want %.0f: %s\n", sum, want,
           sum == want ? "right, but only by luck" : "WRONG");
    return sum == want ? 0 : 1;
}
