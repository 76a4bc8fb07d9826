// The usual first reduction, with a timing loop: timing_loop N TRIPS. docs/simulator-inside.md
// times it.
#include <cstdio>
#include <cstdlib>
#include <vector>
__global__ void reduce(const float *in, float *out, int n)
{
    __shared__ float s[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int d = 128; d; d >>= 1) {
        if (t < d)
            s[t] += s[t + d];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}
int main(int, char **argv)
{
    int n = atoi(argv[1]), reps = atoi(argv[2]), g = (n + 255) / 256;
    std::vector<float> h(n, 1.f);
    float *in, *out;
    cudaMalloc(&in, n * 4ul);
    cudaMalloc(&out, g * 4);
    cudaMemcpy(in, h.data(), n * 4ul, cudaMemcpyHostToDevice);
    for (int r = 0; r < reps; r++)
        reduce<<<g, 256>>>(in, out, n);
    cudaMemcpy(h.data(), out, g * 4, cudaMemcpyDeviceToHost);
    double s = 0;
    for (int b = 0; b < g; b++)
        s += h[b];
    printf("sum %.0f\n", s);
}
