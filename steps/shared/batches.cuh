// The softmax of a thread's batches, with one exp per element. It is from step 19's wide.cu.
#ifndef BATCHES_CUH
#define BATCHES_CUH

#include "rows.cuh"
#include "summary.cuh"

// What a thread has in its registers at one time.
template <class V, int LOADS> struct batch {
    float terms[LOADS][V::WIDTH]; // exp(x - own.max)
    summary own;
};

// Reads the batch at the start of r.
template <int LOADS, int LANES, class V> static __device__ batch<V, LOADS> read_batch(row<V> r)
{
    batch<V, LOADS> b = {{}, no_elements()};
    V x[LOADS];
    load_batch<LANES>(x, r.in, r.length, -INFINITY); // exp(-inf) is 0, so the padding adds nothing
    for (int k = 0; k < LOADS; k++)
        for (int i = 0; i < V::WIDTH; i++)
            b.own.max = fmaxf(b.own.max, element(x[k], i));
    for (int k = 0; k < LOADS; k++)
        for (int i = 0; i < V::WIDTH; i++) {
            b.terms[k][i] = fast_exp(element(x[k], i) - b.own.max);
            b.own.sum += b.terms[k][i];
        }
    return b;
}

// One factor moves a batch's terms to the row's maximum, and divides them by the row's sum.
template <int LOADS, int LANES, class V>
static __device__ void write_batch(row<V> r, batch<V, LOADS> b, summary all)
{
    const int end = min(r.length, (ptrdiff_t)LOADS * LANES);
    const float factor = __fdividef(fast_exp(b.own.max - all.max), all.sum);
    for (int k = 0; k < LOADS; k++) {
        for (int i = 0; i < V::WIDTH; i++)
            b.terms[k][i] *= factor;
        if (k * LANES < end)
            store(&r.out[k * LANES], b.terms[k]);
    }
}

#endif
