// Step 29: the thread that has a pair's dot products finishes them, which saves a kernel.
#include "graph.cuh"
#include "pairs.cuh"

static __global__ void __launch_bounds__(MAX_BLOCK)
    multiply_pairs(reduce_model m, vectors v, product p)
{
    const uint2 rows = rows_of_pair(m, p, min(own_pair(), pair_count(p) - 1));
    bf16x8 first[LOADS], second[LOADS], in[LOADS];
    load(first, &p.matrix[(size_t)rows.x * p.cols], p.cols);
    load(second, &p.matrix[(size_t)rows.y * p.cols], p.cols);
    load(in, p.in, p.cols);

    float sums[2] = {};
    for (unsigned k = 0; k < LOADS; k++)
        for (unsigned i = 0; i < bf16x8::WIDTH; i++) {
            float x = element(in[k], i);
            sums[0] += x * element(first[k], i);
            sums[1] += x * element(second[k], i);
        }
    add_across(sums);
    if (threadIdx.x == 0 && own_pair() < pair_count(p))
        finish(m, v, p.ending, rows, sums[0], sums[1]);
}

static cudaError_t multiply(const call *c, vectors v, product p)
{
    if (p.norm != NULL) {
        TRY(reduce_rms_norm_bf16(p.in, p.cols, v.normed, p.cols, 1, p.cols, p.norm, c->model.eps,
                                 NULL, NULL, c->stream));
        p.in = v.normed;
    }
    const dim3 block = block_for(p), grid = divide_up(pair_count(p), block.y);
    multiply_pairs<<<grid, block, 0, c->stream>>>(c->model, v, p);
    return cudaGetLastError();
}

static cudaError_t run(call *c)
{
    return replay(c, false);
}

extern "C" const struct stage THIS_STEP = {
    .title = "A token whose products finish their own rows",
    .run = run,
};
