// Launches that look like repeats and are not, because they use memory where no hook sees it. And
// declarations that the rewriter must not take for an index into a local array.
#include "check.h"

struct Pair { float value; int index; };

__device__ __noinline__ Pair next(Pair p) { return {p.value, p.index + 1}; }
__global__ void by_call(Pair *p) { *p = next(*p); }
__global__ void by_lambda(Pair *p) { *p = [](Pair q) { q.index++; return q; }(*p); }
__global__ void by_library(Pair *p) { frexpf(4, &p->index); }

__global__ void sum_and_flag(Pair *p)
{
    atomicAdd(&p->value, 1);
    __threadfence();
    *(volatile int *)&p->index = 1;
}

template <class T> struct Vector { T data[2]; };
__global__ void spellings(Pair *p)
{
    __shared__ Vector<float> data[2];
    constexpr Vector<int> sizes = {{1, 2}};
    float two[sizes.data[1]] = {1, 2};
    const auto [a, b] = *p;
    auto [c, d] = *p;
    data[0].data[1] = a + c;
    p->index = b + d + (int)(&(two[2]) - two);
}

// The index after two launches, each on these values.
static int twice(void (*kernel)(Pair *), int first, int second)
{
    Pair *p = (Pair *)filled(2, 0);
    for (const int index : {first, second}) {
        const Pair start = {0, index};
        cudaMemcpy(p, &start, sizeof start, cudaMemcpyHostToDevice);
        kernel<<<1, 1>>>(p);
    }
    return fetch(p).index;
}

int main()
{
    CHECK(twice(by_call, 0, 5) == 6 && twice(by_lambda, 0, 5) == 6 && twice(by_library, 0, 0) == 3);
    CHECK(twice(sum_and_flag, 0, 0) == 1 && twice(spellings, 1, 1) == 4);
    puts("finished");
}
