// Asynchronous copies to shared memory. The simulator ends each as late as it may.
#include "check.h"
#include <cuda_pipeline.h>

template <class T> struct alignas(16) wide {
    T at[16 / sizeof(T)];
};

template <class T> __global__ void two_stages(const wide<T> *in, T *out)
{
    extern __shared__ __align__(16) char memory[];
    wide<T> *stages = (wide<T> *)memory;
    T sum = 0;
    for (int tile = -1; tile < 4; tile++) {
        if (tile < 3)
            __pipeline_memcpy_async(&stages[(tile + 1) % 2 * 3200 + threadIdx.x],
                                    &in[(tile + 1) * 64 + threadIdx.x], sizeof *in);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        if (tile >= 0) {
            const wide<T> x = stages[tile % 2 * 3200 + 63 - threadIdx.x];
            sum += x.at[0] + x.at[1] + x.at[2] + x.at[3];
        }
        __syncthreads();
    }
    atomicAdd(out, sum);
}

__global__ void sizes(const int *in)
{
    __shared__ __align__(16) int s[8];
    __pipeline_memcpy_async(&s[0], &in[4], 16, 4);
    __pipeline_memcpy_async(&s[4], &in[2], 8);
    __pipeline_memcpy_async(&s[6], &in[9], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    CHECK(s[2] == 6 && s[3] == 0 && s[5] == 3 && s[6] == 9);
}

__global__ void too_early(const int *in, int *out)
{
    __shared__ int s[2];
    s[0] = 0;
    __pipeline_memcpy_async(&s[0], in, 4);
    *out = s[0]; // error: race-shared
    __pipeline_wait_prior(0);
    *out = s[0]; // error: race-shared
    __pipeline_commit();
    __pipeline_wait_prior(1);
    *out = s[0]; // error: race-shared
    __pipeline_wait_prior(0);
    *out = s[0];
}

__global__ void barrier_before_wait(const int *in, int *out)
{
    __shared__ int s;
    if (threadIdx.x == 0)
        __pipeline_memcpy_async(&s, in, 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = s; // error: race-shared
}

__global__ void refilled_too_soon(const int *in, int *out)
{
    __shared__ int s;
    if (threadIdx.x == 0)
        *out = s = 5, *out = s;
    else
        __pipeline_memcpy_async(&s, in, 4); // error: race-shared
}

__global__ void changed_meanwhile(int *x)
{
    __shared__ int s;
    __pipeline_memcpy_async(&s, x, 4);
    __pipeline_commit();
    s = 1;
    __pipeline_wait_prior(0); // error: race-shared
    __pipeline_memcpy_async(&s, x, 4);
    __pipeline_commit();
    ++*x;
    __pipeline_wait_prior(0); // error: race-shared
}

__global__ void stray(const int *in, int way)
{
    __shared__ __align__(16) int s[4];
    if (way == 0)
        __pipeline_memcpy_async(s, in + 1024, 16); // error: oob-global
    if (way == 1)
        __pipeline_memcpy_async(s + 4, in, 16); // error: oob-shared
    if (way == 2)
        __pipeline_memcpy_async(s, in + 1, 16); // error: misaligned
    if (way == 3)
        __pipeline_memcpy_async(s, s + 2, 8); // error: bad-pointer
}

int main()
{
    int *in = filled(1024, 0, 1), *out = filled(2, 0);
    cudaFuncSetAttribute(two_stages<int>, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    two_stages<<<3, 64, 60000>>>((wide<int> *)in, out);
    CHECK(fetch(out) == 3 * 1023 * 512);
    sizes<<<1, 1>>>(in);
    too_early<<<1, 1>>>(in, out);
    barrier_before_wait<<<1, 2>>>(in, out);
    refilled_too_soon<<<1, 2>>>(in, out);
    changed_meanwhile<<<1, 1>>>(out);
    for (int way = 0; way < 4; way++) {
        stray<<<1, 1>>>(in, way);
        recover();
    }
    puts("finished");
}
