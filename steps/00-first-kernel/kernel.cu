// Step 00: a first kernel. The GPU multiplies two vectors pair by pair, and the CPU adds up the
// products. This is a whole program: it needs no other file of the project.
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

// Runs on the GPU, once in every thread. Each thread handles one element.
static __global__ void multiply(const float *a, const float *b, size_t n, float *products)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        products[i] = a[i] * b[i];
}

// Takes and fills arrays in the CPU's memory, and has the GPU do the work.
static void multiply_on_gpu(const float *a, const float *b, size_t n, float *products)
{
    // 1. Allocate memory on the GPU.
    const size_t bytes = n * sizeof(float);
    float *device_a, *device_b, *device_products;
    check(cudaMalloc(&device_a, bytes), "Allocating a");
    check(cudaMalloc(&device_b, bytes), "Allocating b");
    check(cudaMalloc(&device_products, bytes), "Allocating the products");

    // 2. Copy the inputs there.
    check(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice), "Copying a");
    check(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice), "Copying b");

    // 3. Launch the kernel, with enough blocks to give every element a thread.
    const size_t blocks = (n + BLOCK - 1) / BLOCK;
    multiply<<<blocks, BLOCK>>>(device_a, device_b, n, device_products);

    // 4. Check that it started, then wait for it and check that it finished.
    check(cudaGetLastError(), "Launching the kernel");
    check(cudaDeviceSynchronize(), "Running the kernel");

    // 5. Copy the results back, and free the memory.
    check(cudaMemcpy(products, device_products, bytes, cudaMemcpyDeviceToHost), "Copying back");
    check(cudaFree(device_a), "Freeing a");
    check(cudaFree(device_b), "Freeing b");
    check(cudaFree(device_products), "Freeing the products");
}

int main(void)
{
    static float a[N], b[N], products[N];
    for (size_t i = 0; i < N; i++) {
        a[i] = (float)i;
        b[i] = 2.0f;
    }
    multiply_on_gpu(a, b, N, products);

    float sum = 0.0f, want = 0.0f;
    for (size_t i = 0; i < N; i++) {
        sum += products[i];
        want += a[i] * b[i];
    }
    printf("products: %.0f %.0f %.0f ... %.0f\n", products[0], products[1], products[2],
           products[N - 1]);
    // These are small whole numbers, so nothing is rounded and == is a fair test.
    printf("sum: got %.0f, want %.0f: %s\n", sum, want, sum == want ? "right" : "WRONG");
    return sum == want ? 0 : 1;
}
