// Reductions by CUB and cuBLAS, which come with the CUDA toolkit. Each is checked against the CPU.
//
//     nvcc -std=c++17 -arch=native libraries.cu -o libraries -lcublas
//     ./libraries
//
// Every function here takes pointers that the GPU can use, and leaves its answer behind one.
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, #call, __FILE__, __LINE__)

static void fail(const char *why, const char *call, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s failed: %s\n", file, line, call, why);
    exit(2);
}

static void check(cudaError_t error, const char *call, const char *file, int line)
{
    if (error != cudaSuccess)
        fail(cudaGetErrorString(error), call, file, line);
}

static void check(cublasStatus_t status, const char *call, const char *file, int line)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        fail(cublasGetStatusString(status), call, file, line);
}

// The values can be a pointer, or anything else that acts like an array on the GPU.
template <typename Values> static void cub_sum(Values values, int n, float *out)
{
    void *scratch = NULL;
    size_t bytes = 0;
    CHECK(cub::DeviceReduce::Sum(scratch, bytes, values, out, n)); // no scratch: only sets bytes
    CHECK(cudaMalloc(&scratch, bytes));
    CHECK(cub::DeviceReduce::Sum(scratch, bytes, values, out, n));
    CHECK(cudaDeviceSynchronize()); // in a loop, keep the scratch instead, and do not wait
    CHECK(cudaFree(scratch));
}

struct product {
    const float *a, *b;
    __host__ __device__ float operator()(int i) const
    {
        return a[i] * b[i];
    }
};

// Each product is worked out when CUB asks for it, and is never stored.
static void cub_dot(const float *a, const float *b, int n, float *out)
{
    const thrust::counting_iterator<int> indices(0);
    cub_sum(thrust::make_transform_iterator(indices, product{a, b}), n, out);
}

enum { BLOCK = 256 };

// CUB inside a kernel of your own. Launch it with one block of BLOCK threads for each row.
static __global__ void row_sums(const float *matrix, int cols, float *out)
{
    using block_reduce = cub::BlockReduce<float, BLOCK>;
    __shared__ block_reduce::TempStorage storage;
    const float *row = matrix + (size_t)blockIdx.x * cols;
    float sum = 0.0f;
    for (size_t col = threadIdx.x; col < (size_t)cols; col += BLOCK)
        sum += row[col];
    sum = block_reduce(storage).Sum(sum); // the whole block calls it, and thread 0 gets the sum
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

// In device pointer mode the answer goes to device memory, and the call does not wait for it.
static void cublas_dot(cublasHandle_t cublas, const float *a, const float *b, int n, float *out)
{
    CHECK(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_DEVICE));
    CHECK(cublasSdot(cublas, n, a, 1, b, 1, out));
}

// out[row] is the dot product of that row with x. cuBLAS stores a matrix column by column, so it
// sees ours as a cols x rows one, and must be told to transpose it.
static void cublas_row_dots(cublasHandle_t cublas, const float *matrix, int rows, int cols,
                            const float *x, float *out)
{
    const float one = 1.0f, zero = 0.0f; // out = one * (matrix x) + zero * out
    CHECK(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_HOST)); // which is where those two are
    CHECK(cublasSgemv(cublas, CUBLAS_OP_T, cols, rows, &one, matrix, cols, x, 1, &zero, out, 1));
}

// out[col] is the sum of that column: its dot product with a vector that holds a 1 for each row.
static void cublas_column_sums(cublasHandle_t cublas, const float *matrix, int rows, int cols,
                               const float *ones, float *out)
{
    const float one = 1.0f, zero = 0.0f;
    CHECK(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_HOST));
    CHECK(cublasSgemv(cublas, CUBLAS_OP_N, cols, rows, &one, matrix, cols, ones, 1, &zero, out, 1));
}

// The rest of the file tries them out. The same floats serve as a vector and as a matrix.

enum { ROWS = 300, COLS = 361, N = ROWS * COLS };

// Managed memory, which both the CPU and the GPU can use.
static float *make_vector(int n, float (*value)(void))
{
    float *vector;
    CHECK(cudaMallocManaged(&vector, n * sizeof(float)));
    for (int i = 0; i < n; i++)
        vector[i] = value();
    return vector;
}

// -3, -1, 1 or 3. A float holds every sum of N such products exactly, so the check can use ==.
static float small_integer(void)
{
    return (float)(2 * (rand() % 4) - 3);
}

// Waits for the GPU and compares. Then overwrites the output, so the next call must write it.
static bool report(const char *name, float *got, const float *want, int count)
{
    CHECK(cudaDeviceSynchronize());
    bool right = true;
    for (int i = 0; i < count; i++) {
        right &= got[i] == want[i];
        got[i] = 0.5f;
    }
    printf("%-20s %s\n", name, right ? "right" : "WRONG");
    return right;
}

int main(void)
{
    float *a = make_vector(N, small_integer), *b = make_vector(N, small_integer);
    float *ones = make_vector(ROWS, [] { return 1.0f; });
    float *out = make_vector(ROWS > COLS ? ROWS : COLS, [] { return 0.5f; });

    float sum = 0.0f, dot = 0.0f, by_row[ROWS] = {}, row_dots[ROWS] = {}, by_column[COLS] = {};
    for (int i = 0; i < N; i++) {
        sum += a[i];
        dot += a[i] * b[i];
        by_row[i / COLS] += a[i];
        row_dots[i / COLS] += a[i] * b[i % COLS];
        by_column[i % COLS] += a[i];
    }

    cub_sum(a, N, out);
    bool right = report("CUB sum", out, &sum, 1);
    cub_dot(a, b, N, out);
    right &= report("CUB dot product", out, &dot, 1);
    row_sums<<<ROWS, BLOCK>>>(a, COLS, out);
    CHECK(cudaGetLastError());
    right &= report("CUB row sums", out, by_row, ROWS);

    cublasHandle_t cublas;
    CHECK(cublasCreate(&cublas));
    cublas_dot(cublas, a, b, N, out);
    right &= report("cuBLAS dot product", out, &dot, 1);
    cublas_row_dots(cublas, a, ROWS, COLS, b, out);
    right &= report("cuBLAS row dots", out, row_dots, ROWS);
    cublas_column_sums(cublas, a, ROWS, COLS, ones, out);
    right &= report("cuBLAS column sums", out, by_column, COLS);
    CHECK(cublasDestroy(cublas));

    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(ones));
    CHECK(cudaFree(out));
    return right ? 0 : 1;
}
