// A sum as one is written for an online judge. It loads 16 bytes at a time, and forgets the last
// one to three elements unless FIXED is defined.

__global__ void add(const float *in, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    if (i < n / 4) {
        const float4 v = ((const float4 *)in)[i];
        sum = v.x + v.y + v.z + v.w;
    }
#ifdef FIXED
    if (i < n % 4)
        sum += in[n - 1 - i];
#endif
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(out, sum);
}

extern "C" void solve(const float *input, float *output, int N)
{
    add<<<N / 1024 + 1, 256>>>(input, output, N);
}
