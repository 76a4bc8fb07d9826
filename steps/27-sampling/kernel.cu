// Step 27: choosing the next token. Each row of logits gets step 25's top-k, and then a
// temperature, top-p among those k, and a draw. The random numbers are an input.
//
// The blocks of a row find the maxima of its tiles. The last to finish chooses the k best tiles,
// then the k best tokens in those, and its first warp draws one. leaders.cu shows the idea alone.
// The last trick is a block that fits the row.
//
// Of equal logits the first ranks higher. A token whose logit is -infinity or NaN is masked, and is
// never drawn. If the whole row is masked, the token is SIZE_MAX.
#include "draw.cuh"
#include "parts.cuh"
#include "select.cuh"
#include "tile.cuh"

enum { BLOCK = 256, GROUP = TILE / PER_LANE };

// A short row is read whole: its k best tiles would be most of it.
static __host__ __device__ unsigned tile_count(size_t cols)
{
    return cols > MAX_K * TILE ? divide_up(cols, TILE) : 0;
}

// Each lane of a group gets the logit of the tile's best token. fmaxf ignores NaN.
template <class T> static __device__ float tile_max(request<T> r, const T *row, unsigned tile)
{
    float x[PER_LANE], best = NAN;
    bool has_nan = false;
    load_tile<GROUP>(x, row, r.cols, tile);
#pragma unroll
    for (unsigned i = 0; i < PER_LANE; i++) {
        best = fmaxf(best, x[i]);
        has_nan |= isnan(x[i]);
    }
    for (unsigned stride = 1; stride < GROUP; stride *= 2)
        best = fmaxf(best, __shfl_xor_sync(ALL_LANES, best, stride));
    const unsigned group = ((1 << GROUP) - 1) << threadIdx.x % WARP / GROUP * GROUP;
    return r.nan_wins && (__ballot_sync(ALL_LANES, has_nan) & group) != 0 ? NAN : best;
}

// The k best tokens lie in the k best tiles. The last of those gives the threshold: each of them
// has a token that is no worse than its maximum would be, in its last column.
template <class T>
static __device__ void choose_by_tiles(request<T> r, const T *row, const float *maxima,
                                       key winners[])
{
    __shared__ key tiles[MAX_K];
    choose_from_all(maxima, tile_count(r.cols), r.nan_wins, r.k, tiles);
    const key last = tiles[r.k - 1];
    const key threshold =
        last == NO_KEY ? NO_KEY : key_of(logit_of(last), column_of(last) * TILE + TILE - 1, true);
    choose(field<T>{row, (unsigned)r.cols, r.nan_wins, r.k * TILE, tiles}, r.k, threshold, winners);
}

template <class T>
static __global__ void __launch_bounds__(MAX_BLOCK)
    sample(const request<T> r, unsigned parts, float *all_maxima, unsigned *tickets)
{
    __shared__ key winners[MAX_K];
    const unsigned row = blockIdx.x / parts, part = blockIdx.x % parts;
    const T *const x = r.logits + row * r.stride;
    const unsigned tiles = tile_count(r.cols), per_trip = blockDim.x / GROUP;
    if (tiles == 0) {
        choose_from_all(x, r.cols, r.nan_wins, r.k, winners);
    } else {
        float *const maxima = all_maxima + (size_t)row * tiles;
        for (unsigned first = part * per_trip; first < tiles; first += parts * per_trip) {
            const unsigned tile = first + threadIdx.x / GROUP;
            const float best = tile_max(r, x, tile);
            if (tile < tiles && threadIdx.x % GROUP == 0)
                maxima[tile] = best;
        }
        if (!finishes_last(tickets, row, parts))
            return;
        choose_by_tiles(r, x, maxima, winners);
    }
    answer(r, row, winners);
}

// A few rows wait for one block each, so it should be large. Many short rows should each take no
// more threads than they can keep busy: a leader needs one, and so does a batch of logits.
static unsigned block_for(struct launch on, size_t rows, size_t cols, unsigned k)
{
    if (rows <= on.sms)
        return min(2 * on.block, (unsigned)MAX_BLOCK);
    unsigned block = WARP;
    while (block < on.block && (block < min((size_t)k, cols) || block * 4 * BATCH < cols))
        block *= 2;
    return block;
}

template <class T> static void launch_sample(struct launch on, request<T> r)
{
    if (r.rows == 0)
        return;
    const unsigned block = block_for(on, r.rows, r.cols, r.k);
    const unsigned parts = part_count(on, r.rows, divide_up(tile_count(r.cols), block / GROUP));
    sample<<<r.rows * parts, block, 0, on.stream>>>(r, parts, (float *)on.scratch,
                                                    (unsigned *)on.state);
}

#ifdef THIS_STEP

static void run(const struct job *job)
{
    launch_sample(launch_of(job), request_of(job));
}

static size_t scratch_bytes(const struct job *job)
{
    return job->rows * tile_count(job->cols) * sizeof(float);
}

extern "C" const struct step THIS_STEP = {
    .title = "Choosing the next token",
    .problem = &sampling_problem,
    .run = run,
    .block = BLOCK,
    .accepts = POWER_OF_TWO_FROM_64,
    .scratch_bytes = scratch_bytes,
    .state_bytes = ticket_bytes,
};

#else // the library

#include "whole-row.cuh"

size_t reduce_top_k_rows_bytes(size_t rows, size_t cols)
{
    return REDUCE_STATE_BYTES + rows * tile_count(cols) * sizeof(float);
}

size_t reduce_sample_bytes(size_t rows, size_t cols)
{
    return max(reduce_top_k_rows_bytes(rows, cols), REDUCE_STATE_BYTES + summary_bytes(rows, cols));
}

template <class T>
static cudaError_t top_k_rows(request<T> r, struct reduce_workspace workspace, cudaStream_t stream)
{
    const size_t count = element_count(r.rows, r.k);
    if (r.k < 1 || r.k > MAX_K || !can_answer(r, r.indices, count) ||
        !can_answer(r, r.values, count) || !are_apart(r.indices, count, r.values, count) ||
        !has_room(workspace, reduce_top_k_rows_bytes(r.rows, r.cols)))
        return cudaErrorInvalidValue;
    launch_sample(launch_in(stream, BLOCK, workspace), r);
    return cudaGetLastError();
}

template <class T>
static cudaError_t sample_rows(request<T> r, float temperature, struct reduce_workspace workspace,
                               cudaStream_t stream)
{
    const bool is_sensible = temperature >= 0 && temperature <= FLT_MAX && r.top_p >= 0 &&
                             r.top_p <= 1 && r.k <= MAX_K && (r.k > 0 || r.top_p == 1);
    if (!is_sensible || !can_answer(r, r.indices, r.rows) ||
        !can_map(r.uniform, r.rows, r.indices, r.rows) ||
        !has_room(workspace, reduce_sample_bytes(r.rows, r.cols)))
        return cudaErrorInvalidValue;
    r.k = temperature == 0 ? 1 : r.k;
    r.scale = 1 / fmaxf(temperature, FLT_MIN);
    if (r.k == 0)
        launch_whole_row(launch_in(stream, BLOCK, workspace), r);
    else
        launch_sample(launch_in(stream, BLOCK, workspace), r);
    return cudaGetLastError();
}

cudaError_t reduce_top_k_rows_f32(const float *in, size_t stride, size_t rows, size_t cols,
                                  unsigned k, enum reduce_nan nan, size_t *indices, float *values,
                                  struct reduce_workspace workspace, cudaStream_t stream)
{
    const bool nan_wins = nan == REDUCE_NAN_WINS;
    return top_k_rows<float>({in, stride, rows, cols, k, nan_wins, indices, NULL, 0, 0, values},
                             workspace, stream);
}

cudaError_t reduce_top_k_rows_bf16(const bf16 *in, size_t stride, size_t rows, size_t cols,
                                   unsigned k, enum reduce_nan nan, size_t *indices, bf16 *values,
                                   struct reduce_workspace workspace, cudaStream_t stream)
{
    const bool nan_wins = nan == REDUCE_NAN_WINS;
    return top_k_rows<bf16>({in, stride, rows, cols, k, nan_wins, indices, NULL, 0, 0, values},
                            workspace, stream);
}

cudaError_t reduce_sample_f32(const float *logits, size_t stride, size_t rows, size_t cols,
                              struct reduce_sampling how, const float *uniform, size_t *tokens,
                              struct reduce_workspace workspace, cudaStream_t stream)
{
    return sample_rows<float>(
        {logits, stride, rows, cols, how.k, false, tokens, uniform, 0, how.top_p, NULL},
        how.temperature, workspace, stream);
}

cudaError_t reduce_sample_bf16(const bf16 *logits, size_t stride, size_t rows, size_t cols,
                               struct reduce_sampling how, const float *uniform, size_t *tokens,
                               struct reduce_workspace workspace, cudaStream_t stream)
{
    return sample_rows<bf16>(
        {logits, stride, rows, cols, how.k, false, tokens, uniform, 0, how.top_p, NULL},
        how.temperature, workspace, stream);
}

#endif
