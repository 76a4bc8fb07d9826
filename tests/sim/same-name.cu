// Compiled twice, with and without -DSECOND, and linked. Each has its own struct, member function,
// inline function and template, under the same names. nvcc keeps those apart.
#include <stdio.h>

#ifdef SECOND
#define FILE_NUMBER 2
#else
#define FILE_NUMBER 1
#endif

struct settings {
    long more[FILE_NUMBER];
    int ones;
    __device__ int tens() const
    {
        return 10 * FILE_NUMBER;
    }
};

inline __device__ __noinline__ int hundreds(void)
{
    return 100 * FILE_NUMBER;
}

template <class T> __device__ T thousands(void)
{
    __shared__ T held[FILE_NUMBER];
    held[FILE_NUMBER - 1] = 1000 * FILE_NUMBER;
    return held[FILE_NUMBER - 1];
}

static __global__ void store(settings s, int *out)
{
    *out += s.ones + s.tens() + hundreds() + thousands<int>();
}

// The host has only one of these counters, for both files.
inline int &launches(void)
{
    static int count;
    return count;
}

static int launch_both_ways(void)
{
    settings s = {{}, FILE_NUMBER};
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    const auto kernel = store;
    kernel<<<1, 1>>>(s, out);
    void *arguments[] = {&s, &out};
    cudaLaunchKernel((void *)store, 1, 1, arguments, 0, 0);
    launches() += 2;
    cudaDeviceSynchronize();
    const int result = *out;
    cudaFree(out);
    return result;
}

// A template that one file defines and the other calls.
template <class T> T second(void);

#ifdef SECOND
template <class T> T second(void)
{
    return launch_both_ways();
}
template int second<int>(void);
#else
int main(void)
{
    const int own = launch_both_ways(), other = second<int>();
    printf("%d %d %d\n", own, other, launches());
}
#endif
