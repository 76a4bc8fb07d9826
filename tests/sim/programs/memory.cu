// Mistakes with memory inside one block.
#include "check.h"

__device__ float partials[4];

struct Pair {
    float value;
    int index;
};

__global__ void no_barrier_after_load(int *out)
{
    __shared__ int s[64];
    s[threadIdx.x] = 1;
    if (threadIdx.x == 0) // a race, though the simulator runs the read before any write
        *out = s[63]; // error: race-shared
}

__global__ void no_barrier_after_clearing(int *out)
{
    __shared__ int sum;
    if (threadIdx.x == 0)
        sum = 0;
    atomicAdd(&sum, 1); // error: race-shared
    __syncthreads();
    atomicAdd(&sum, 1);
    if (threadIdx.x == 63)
        *out = sum; // error: race-shared
}

__global__ void shuffle_is_no_barrier(int *out)
{
    __shared__ volatile int s[32];
    s[threadIdx.x] = 1;
    __shfl_sync(ALL, 0, 0);
    out[threadIdx.x] = s[threadIdx.x ^ 1]; // error: race-shared
}

__global__ void reuse_without_barrier(int *out)
{
    __shared__ int s;
    for (int round = 0; round < 2; round++) {
        if (threadIdx.x == 0)
            s = round;
        __syncthreads();
        out[threadIdx.x] = s; // error: race-shared
    }
}

__global__ void neighbouring_bytes(int *out)
{
    __shared__ char s[4];
    s[threadIdx.x] = 1;
    if (threadIdx.x == 3)
        *out = s[0]; // error: race-shared
}

__global__ void plain_sum(int *out)
{
    *out += 1; // error: race-global
}

__global__ void same_value(int *out)
{
    *out = 1; // warning: race-global
}

__global__ void same_value_after_a_read(int *zeros)
{
    zeros[1 + threadIdx.x] = zeros[0];
    if (threadIdx.x == 1) {
        zeros[0] = 0; // warning: race-global
        zeros[0] = 1; // error: race-global
    }
}

__global__ void stale_from_last_block(int *out)
{
    __shared__ int s;
    if (blockIdx.x == 0)
        s = 1;
    out[blockIdx.x] = s; // error: uninit-shared
}

__global__ void field_left_out(Pair *out)
{
    __shared__ Pair s;
    s.value = 1;
    *out = s; // error: uninit-shared
}

__global__ void out_of_bounds(int *x)
{
    __shared__ int s[32], tile[4][8];
    const int t = threadIdx.x;
    s[t + 1] = 0;           // error: oob-shared
    tile[t % 8][t / 8] = 0; // error: oob-shared
    x[t - 1] = 0;           // error: oob-global
    partials[t] = 0;        // error: oob-global
}

__global__ void unsigned_below_zero(int *x)
{
    extern __shared__ int s[];
    *x = s[threadIdx.x - 1]; // error: oob-shared
}

__global__ void vector_past_end(const float *x, float2 *y)
{
    *y = ((const float2 *)x)[1]; // error: oob-global
}

__global__ void vector_askew(const float *x, float2 *y)
{
    *y = *(const float2 *)(x + 1); // error: misaligned
}

__global__ void doubles_after_ints()
{
    extern __shared__ int ints[];
    *(double *)&ints[3] = 0; // error: misaligned
}

__global__ void far_away(int *x, size_t i)
{
    x[i] = 0; // error: bad-pointer
}

__global__ void divide(int *x, int by)
{
    *x = 7 / by; // error: divide-by-zero
}

__global__ void asserts(int n)
{
    assert(n > 0); // error: assert
}

__device__ int descend(int n) { return descend(n + 1) + 1; } // error: limit

__global__ void recurse()
{
    descend(0);
}

int main()
{
    int *x = filled(64, 0);
    no_barrier_after_load<<<1, 64>>>(x);
    no_barrier_after_clearing<<<1, 64>>>(x);
    shuffle_is_no_barrier<<<1, 32>>>(x);
    reuse_without_barrier<<<1, 64>>>(x);
    neighbouring_bytes<<<1, 4>>>(x);
    plain_sum<<<2, 1>>>(x);
    same_value<<<2, 32>>>(x);
    same_value_after_a_read<<<1, 2>>>(filled(3, 0));
    stale_from_last_block<<<2, 1>>>(x);
    field_left_out<<<1, 1>>>((Pair *)x);
    out_of_bounds<<<1, 32>>>(x);
    vector_past_end<<<1, 1>>>(filled(3, 0.0f), (float2 *)x);
    CHECK(recover() == cudaSuccess);
    unsigned_below_zero<<<1, 1, 4>>>(x);
    CHECK(recover() == cudaErrorIllegalAddress);
    vector_askew<<<1, 1>>>((float *)x, (float2 *)x);
    CHECK(recover() == cudaErrorMisalignedAddress);
    doubles_after_ints<<<1, 1, 64>>>();
    CHECK(recover() == cudaErrorMisalignedAddress);
    far_away<<<1, 1>>>(x, 1000000000);
    CHECK(recover() == cudaErrorIllegalAddress);
    divide<<<1, 64>>>(x, 0);
    CHECK(recover() == cudaErrorLaunchFailure);
    asserts<<<1, 1>>>(0);
    CHECK(recover() == cudaErrorAssert);
    recurse<<<1, 1>>>();
    CHECK(recover() == cudaErrorLaunchOutOfResources);
    puts("finished");
}
