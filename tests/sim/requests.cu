// One warp. Each comment gives its line's shared requests, global requests, lanes per request, bank
// conflicts, sectors per request and share of bytes used, worked out from the rules.
__global__ void patterns(const float *x)
{
    __shared__ float s[32 * 33];
    __shared__ float4 s4[32];
    const unsigned t = threadIdx.x;
    float v = x[t];                    // 0 1 32.0 0 4.0 100%
    v += x[t + 1];                     // 0 1 32.0 0 5.0 80%
    v += x[4 * t];                     // 0 1 32.0 0 16.0 25%
    v += x[0];                         // 0 1 32.0 0 1.0 12%
    float4 q = ((const float4 *)x)[t]; // 0 1 32.0 0 16.0 100%
    s4[t] = q;                         // 1 0 32.0 0 - -
    s[32 * t] = v;                     // 1 0 32.0 31 - -
    __syncwarp();
    v += s[0]; // 1 0 32.0 0 - -
    __syncwarp();
    s[33 * t] = v; // 1 0 32.0 0 - -
    for (unsigned j = 0; j < 8; j++)
        if ((t + j) % 2 == 0)
            v += x[t]; // 0 8 16.0 0 4.0 50%
    for (unsigned j = 0; j < 3; j++)
        for (unsigned k = 0; k <= t / 16; k++)
            v += x[k]; // 0 6 24.0 0 1.0 12%
}

int main()
{
    float *x;
    cudaMalloc(&x, 128 * sizeof(float));
    cudaMemset(x, 0, 128 * sizeof(float));
    patterns<<<1, 32>>>(x);
}
