// Unset parts of arrays and structs. clang 14 calls no hook for them.
#include "check.h"

struct Pair { float value; int index; };

__global__ void half_an_array(float *out)
{
    float sums[2][2];
    sums[0][0] = sums[0][1] = 0;
    *out = sums[0][1] + sums[1][0]; // error: uninit-local
}

__global__ void member(float *out)
{
    Pair best;
    best.index = 0;
    *out = fabsf(best.value); // error: uninit-local
}

int main()
{
    half_an_array<<<1, 1>>>(filled(1, 0.0f));
    member<<<1, 1>>>(filled(1, 0.0f));
    puts("finished");
}
