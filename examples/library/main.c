// A C program that calls two functions of the library. docs/take-away.md says how to build it.
#include <reductions.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, #call)

static void check(cudaError_t error, const char *call)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s failed: %s\n", call, cudaGetErrorString(error));
        exit(2);
    }
}

enum { N = 3 };

int main(void)
{
    const float numbers[2 * N] = {1, 2, 3, 4, 5, 6};
    float *x, *out;
    CHECK(cudaMalloc((void **)&x, sizeof numbers));
    CHECK(cudaMalloc((void **)&out, sizeof *out));
    CHECK(cudaMemcpy(x, numbers, sizeof numbers, cudaMemcpyHostToDevice));

    // One workspace serves both functions, if it is large enough for each.
    const size_t for_dot = reduce_dot_bytes(N), for_scan = reduce_scan_bytes(N);
    const size_t bytes = for_dot > for_scan ? for_dot : for_scan;
    cudaStream_t stream = NULL; // the default stream
    struct reduce_workspace workspace;
    void *memory;
    CHECK(cudaMalloc(&memory, bytes));
    CHECK(reduce_workspace_init(&workspace, memory, bytes, stream));

    CHECK(reduce_dot(x, x + N, N, out, workspace, stream)); // 1 * 4 + 2 * 5 + 3 * 6
    CHECK(reduce_scan(x, N, x, workspace, stream));         // in place

    float dot, sums[N];
    CHECK(cudaMemcpy(&dot, out, sizeof dot, cudaMemcpyDeviceToHost)); // waits for the kernels
    CHECK(cudaMemcpy(sums, x, sizeof sums, cudaMemcpyDeviceToHost));
    printf("dot product %g, running sums %g %g %g\n", dot, sums[0], sums[1], sums[2]);

    CHECK(cudaFree(memory));
    CHECK(cudaFree(out));
    CHECK(cudaFree(x));
    return 0;
}
