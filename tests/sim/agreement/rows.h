// Prints what an expression comes to in each thread of one block.
#pragma once
#include <stdio.h>

enum { MOST_THREADS = 256 };

template <class Case> static __global__ void in_each_thread(Case one, double *out)
{
    out[threadIdx.x] = (double)one((int)threadIdx.x);
}

template <class Case>
static void row(unsigned threads, const char *text, Case one, unsigned shown = MOST_THREADS)
{
    double host[MOST_THREADS] = {0}, *out;
    cudaMalloc(&out, sizeof host);
    in_each_thread<<<1, threads>>>(one, out);
    const cudaError_t error = cudaMemcpy(host, out, threads * sizeof *out, cudaMemcpyDeviceToHost);
    cudaFree(out);
    printf("%s: %s\n   ", text, cudaGetErrorName(error));
    for (unsigned t = 0; t < threads && t < shown; t++)
        if (host[t] == host[t])
            printf(" %.17g", host[t]);
        else
            printf(" nan");
    printf("\n");
}

// The expression may use t, the thread's index.
#define ROW(threads, ...)                                                                          \
    row(threads, #__VA_ARGS__, [] __device__([[maybe_unused]] int t) { return __VA_ARGS__; })

// Prints thread 0's result alone.
#define FIRST(threads, ...)                                                                        \
    row(                                                                                           \
        threads, #__VA_ARGS__, [] __device__([[maybe_unused]] int t) { return __VA_ARGS__; }, 1)

// An operator whose result shows the order of its operands, and where the brackets were.
struct Telltale {
    __device__ int operator()(int a, int b) const
    {
        return (a * 31 + b * 7 + 1) % 10007;
    }
};

// One that is associative, but not commutative: it composes two maps x -> m x + c, modulo 251.
struct Compose {
    __device__ int operator()(int f, int g) const
    {
        return f / 256 * (g / 256) % 251 * 256 + (f % 256 * (g / 256) + g % 256) % 251;
    }
};

static inline __device__ int map_of(int t)
{
    return (2 + t % 200) * 256 + t % 13;
}

// Floats whose sum shows the order in which they were added.
static inline __device__ float uneven(int t)
{
    return __fdiv_rn(t % 2 ? -1000.0f : 1001.0f, (float)(t + 3));
}
