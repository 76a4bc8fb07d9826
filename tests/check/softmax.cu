// A kernel alone: a warp per row. Its maximum starts at 0, so every term of a very negative row
// underflows.
#include <math.h>

__global__ void softmax_rows(const float *in, float *out, int cols)
{
    in += (size_t)blockIdx.x * cols, out += (size_t)blockIdx.x * cols;
    float most = 0, sum = 0;
    for (int c = threadIdx.x; c < cols; c += 32)
        most = fmaxf(most, in[c]);
    for (int distance = 16; distance > 0; distance /= 2)
        most = fmaxf(most, __shfl_xor_sync(0xffffffff, most, distance));
    for (int c = threadIdx.x; c < cols; c += 32)
        sum += __expf(in[c] - most);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    for (int c = threadIdx.x; c < cols; c += 32)
        out[c] = __expf(in[c] - most) / sum;
}
