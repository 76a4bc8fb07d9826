// Prints one checksum for each expression that a kernel tries, over all the inputs that it tries.
// With a word on the command line, it prints every value of the expressions that have that word.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { INPUTS = 1 << 16, THREADS = 256 };

static __host__ __device__ uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u + 1;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9u;
    return x ^ x >> 32;
}

template <class T> static __device__ uint64_t bits_of(T value)
{
    uint64_t bits = 0;
    memcpy(&bits, (const void *)&value, sizeof value);
    return bits;
}

// The results stay in memory only if they are to be shown.
template <class Case> static __global__ void try_all(Case one, uint64_t *sums, uint64_t *values)
{
    uint64_t sum = 0;
    for (unsigned i = threadIdx.x; i < INPUTS; i += THREADS) {
        const uint64_t bits = one(i);
        sum += scramble(bits ^ (uint64_t)i << 40);
        if (values)
            values[i] = bits;
    }
    sums[threadIdx.x] = sum;
}

static const char *shown_word;

template <class Case> static void digest(const char *text, Case one)
{
    static uint64_t host[INPUTS], *sums, *values;
    if (!sums) {
        cudaMalloc(&sums, THREADS * sizeof *sums);
        cudaMalloc(&values, sizeof host);
    }
    if (shown_word && !strstr(text, shown_word))
        return;
    try_all<<<1, THREADS>>>(one, sums, shown_word ? values : NULL);
    cudaMemcpy(host, sums, THREADS * sizeof *sums, cudaMemcpyDeviceToHost);
    uint64_t sum = 0;
    for (unsigned t = 0; t < THREADS; t++)
        sum += host[t];
    printf("%016llx %s\n", (unsigned long long)sum, text);
    if (shown_word && cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost) == cudaSuccess)
        for (unsigned i = 0; i < INPUTS; i++)
            printf("%llx\n", (unsigned long long)host[i]);
}

// The expression may use i, the number of the input.
#define DIGEST(...) digest(#__VA_ARGS__, [] __device__(unsigned i) { return bits_of(__VA_ARGS__); })

// Seeded integers of every length.
static __device__ long long integer(unsigned i)
{
    return (long long)scramble(i) >> i % 64;
}
