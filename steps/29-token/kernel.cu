// Step 29: one token of a language model. Read forward.cuh first.
//
// The last trick is programmatic dependent launch. Each kernel starts while those before it are
// still running, and loads its weights. Only then does it wait for its input.
#include "../shared/early.cuh"
#include "graph.cuh"
#include "pairs.cuh"

template <bool NORMED>
static __global__ void __launch_bounds__(MAX_BLOCK)
    multiply_pairs(reduce_model m, vectors v, product p)
{
    let_next_kernel_start();
    const uint2 rows = rows_of_pair(m, p, min(own_pair(), pair_count(p) - 1));
    bf16x8 first[LOADS], second[LOADS], norm[LOADS], in[LOADS];
    load(first, &p.matrix[(size_t)rows.x * p.cols], p.cols);
    load(second, &p.matrix[(size_t)rows.y * p.cols], p.cols);
    if (NORMED)
        load(norm, p.norm, p.cols);
    wait_for_kernel_before(); // until here, we read only what no kernel writes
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
    launch_early(true, kernel, grid, block, c->stream, c->model, v, p);
    return cudaGetLastError();
}

#ifdef THIS_STEP

static cudaError_t run(call *c)
{
    return replay(c, true);
}

static bool can_run(void)
{
    return can_start_early(multiply_pairs<true>);
}

extern "C" const struct stage THIS_STEP = {
    .title = "A token whose kernels start early",
    .run = run,
    .can_run = can_run,
};

#else // the library

static bool has_valid_sizes(reduce_model m)
{
    const auto is_row = [](size_t n) { return n > 0 && n <= MAX_COLS && n % bf16x8::WIDTH == 0; };
    return (m.dimension == 64 || m.dimension == 128) && is_row(m.width) && is_row(m.hidden) &&
           is_row(element_count(m.heads, m.dimension)) && m.key_heads > 0 &&
           m.heads % m.key_heads == 0 && m.vocabulary > 0 && m.vocabulary <= INT32_MAX &&
           m.capacity > 0 && m.capacity <= REDUCE_MAX_CAPACITY;
}

size_t reduce_token_bytes(struct reduce_model model)
{
    size_t bytes = REDUCE_STATE_BYTES;
    if (has_valid_sizes(model))
        vectors_in(NULL, model, &bytes);
    return bytes;
}

cudaError_t reduce_token(struct reduce_model model, const size_t *token, int32_t *length,
                         float *logits, struct reduce_workspace workspace, cudaStream_t stream)
{
    const size_t per_layer = 2 * model.key_heads * model.capacity * model.dimension;
    const auto is_wide = [](const bf16 *start) { return is_array((const bf16x8 *)start, 1); };
    if (!has_valid_sizes(model) || !(model.eps >= 0.0f) || !is_wide(model.embeddings) ||
        !is_wide(model.weights) || !is_wide(model.head) || !is_wide(model.cache) ||
        !is_array(model.cache, element_count(model.layers, per_layer)) ||
        !is_array(model.frequencies, 1) || !can_map(token, 1, length, 1) ||
        !is_array(logits, logits != NULL) || !has_room(workspace, reduce_token_bytes(model)))
        return cudaErrorInvalidValue;
    const call c = {model, token, length, logits, workspace, stream, NULL};
    return forward(&c, true);
}

#endif
