// Step 29: RMSNorm's scale is one number, so it can be applied after the dot products. Each pair of
// rows then adds up the squares for itself, and the norm needs no kernel.
#include "graph.cuh"
#include "pairs.cuh"

template <bool NORMED>
static __global__ void __launch_bounds__(MAX_BLOCK)
    multiply_pairs(reduce_model m, vectors v, product p)
{
    const uint2 rows = rows_of_pair(m, p, min(own_pair(), pair_count(p) - 1));
    bf16x8 first[LOADS], second[LOADS], norm[LOADS], in[LOADS];
    load(first, &p.matrix[(size_t)rows.x * p.cols], p.cols);
    load(second, &p.matrix[(size_t)rows.y * p.cols], p.cols);
    if (NORMED)
        load(norm, p.norm, p.cols);
    load(in, p.in, p.cols);

    float sums[3] = {};
    for (unsigned k = 0; k < LOADS; k++)
        for (unsigned i = 0; i < bf16x8::WIDTH; i++) {
            float x = element(in[k], i);
            if (NORMED) {
                sums[2] += x * x;
                x *= element(norm[k], i);
            }
            sums[0] += x * element(first[k], i);
            sums[1] += x * element(second[k], i);
        }
    add_across(sums);
    const float scale = NORMED ? rsqrtf(__fdividef(sums[2], p.cols) + m.eps) : 1.0f;
    if (threadIdx.x == 0 && own_pair() < pair_count(p))
        finish(m, v, p.ending, rows, sums[0] * scale, sums[1] * scale);
}

static cudaError_t multiply(const call *c, vectors v, product p)
{
    const auto kernel = p.norm != NULL ? multiply_pairs<true> : multiply_pairs<false>;
    const dim3 block = block_for(p), grid = divide_up(pair_count(p), block.y);
    kernel<<<grid, block, 0, c->stream>>>(c->model, v, p);
    return cudaGetLastError();
}

static cudaError_t run(call *c)
{
    return replay(c, false);
}

extern "C" const struct stage THIS_STEP = {
    .title = "A token whose products include their norms",
    .run = run,
};
