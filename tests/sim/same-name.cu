// Compiled twice, with and without -DSECOND, and linked. Each has its own struct of the same name.
#include <stdio.h>

struct settings {
#ifdef SECOND
    long more[4];
#endif
    int value;
};

static __global__ void store(settings s, int *out)
{
    *out += s.value;
}

static int launch_both_ways(int value)
{
    settings s = {};
    s.value = value;
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    const auto kernel = store;
    kernel<<<1, 1>>>(s, out);
    void *arguments[] = {&s, &out};
    cudaLaunchKernel((void *)store, 1, 1, arguments, 0, 0);
    cudaDeviceSynchronize();
    const int result = *out;
    cudaFree(out);
    return result;
}

#ifdef SECOND
int second(void)
{
    return launch_both_ways(20);
}
#else
int second(void);

int main(void)
{
    printf("%d %d\n", launch_both_ways(1), second());
}
#endif
