// Local variables that are not set, and indices past local arrays.
#include "check.h"

struct Pair { float value; int index; };

__global__ void accumulates(const float *x, float *out)
{
    float sum;
    for (int i = 0; i < 4; i++)
        sum += x[i]; // error: uninit-local
    *out = sum;
}

template <class T> __device__ T count_positive(const float *x)
{
    T i, count;
    for (i = 0; i < 4; ++i)
        count = count + (x[i] > 0); // error: uninit-local
    return count;
}
__global__ void counts(const float *x, long *out) { *out = count_positive<long>(x); }

__global__ void swallows(const float *x, float *out)
{
    float most;
    for (int i = 0; i < 4; i++)
        most = fmaxf(most, x[i]); // error: uninit-local
    *out = most;
}

__global__ void never_starts(float *out, int n)
{
    int i;
    for (; i < n; i++) // warning: uninit-local
        out[i] = 0;
}

struct Best {
    float values[2];
    __device__ void put(int i, float x) { values[i] = x; } // error: oob-local
};
__global__ void members(float *out, int n)
{
    Best best = {};
    best.put(n, 1);
    *out = best.values[n]; // error: oob-local
}

__global__ void through_shuffles(const float *x, float *out)
{
    float mine;
    if (threadIdx.x < 20)
        mine = x[threadIdx.x];
    float sum = mine; // error: uninit-local
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_down_sync(ALL, sum, d);
    if (threadIdx.x == 0)
        *out = sum;
}

// None of these uses a value that was not set.
__global__ void harmless(const float *x, float *out, int n)
{
    float first, unused, window[4];
    Pair half_set;
    __shared__ Pair slots[32];
    if (threadIdx.x == 0)
        first = x[1];
    first = __shfl_sync(ALL, first, 0);
    half_set.value = first;
    slots[threadIdx.x] = half_set;
    float tile[4];
    for (int j = 0; j < 4; j++)
        if (j < n - 1)
            tile[j] = x[j];
    for (int j = 0; j < 4; j++)
        tile[j] *= 2;
    for (int j = 0; j < n - 1; j++)
        out[threadIdx.x] = tile[j];
    int i, k;
    for (i = 0, k = -1; i < n && 4 > k; i++)
        window[i] = x[i], k = i;
    struct Local { int cells[2], count; } local = {{1, 2}, 2};
    float *end = &window[4];
    switch (n) {
        float scratch;
    case 4:
        scratch = end[-1];
        out[threadIdx.x] = scratch + slots[threadIdx.x].value + local.cells[1];
    }
}

__global__ void overruns(float *out, int n)
{
    float few[4] = {0}, grid[2][3] = {};
    const int table[] = {1, 2, 3};
    few[n] = 1; // error: oob-local
    few[3 - n] = 1; // error: oob-local
    grid[n - 2][0] = 1; // error: oob-local
    *out = few[table[n - 1]]; // error: oob-local
}

__device__ float at(const float *array, int i) { return array[i]; } // error: oob-local
__global__ void far_away(float *out, int i)
{
    const float few[4] = {1, 2, 3, (float)i};
    *out = at(few, i);
}

__global__ void converts(const float *x, int *out)
{
    out[0] = (int)(x[1] * 3e9f); // warning: conversion
    out[1] = (int)(x[1] * 2e9f);
    atomicMax(out, x[1] / 2); // warning: conversion
    atomicAdd(out, x[2]);
}

int main()
{
    float *x = filled(32, 0.0f, 1.0f), *out = filled(32, 0.0f);
    accumulates<<<1, 1>>>(x, out);
    counts<<<1, 1>>>(x, filled(1, 0l));
    swallows<<<1, 1>>>(x, out);
    never_starts<<<1, 1>>>(out, 4);
    members<<<1, 1>>>(out, 2);
    through_shuffles<<<1, 32>>>(x, out);
    harmless<<<1, 32>>>(x, out, 4);
    CHECK(fetch(out + 31) == 6);
    overruns<<<1, 1>>>(out, 4);
    converts<<<1, 1>>>(x, filled(2, 0));
    far_away<<<1, 1>>>(out, 100000);
    puts("finished");
}
