// Step 13: which rows equal a vector? An AND reduction, by warp vote.
//
// The baseline gives each row to one thread, so a warp reads 32 places a row apart. Here a warp
// reads one row side by side, and a vote does in one instruction what a sum needs five shuffles
// for. A second vote packs 32 results into a word. The host finds the result on row r in
// bit r % 32 of word r / 32.
#include "step.h"

enum { MAX_BLOCK = 1024, WARP = 32, IN_FLIGHT = 12 };
static const unsigned ALL_LANES = 0xffffffff; // blocks are whole warps, so every lane is there

// The whole warp calls this, and every lane gets the result.
static __device__ bool row_equals(const int *row, const int *wanted, size_t cols)
{
    for (size_t start = 0; start < cols; start += IN_FLIGHT * WARP) {
        int differences = 0; // combined with |, since && would make each load wait for the last
#pragma unroll
        for (unsigned k = 0; k < IN_FLIGHT; k++) {
            const size_t col = start + k * WARP + threadIdx.x % WARP;
            differences |= col < cols ? row[col] ^ wanted[col] : 0;
        }
        if (!__all_sync(ALL_LANES, differences == 0)) // all lanes leave together, or none
            return false;
    }
    return true;
}

// A block for each word of the output, which is 32 rows. The launch bounds let the compiler spend
// registers on keeping all the loads in flight, rather than save them to fit more blocks.
static __global__ void __launch_bounds__(MAX_BLOCK, 1)
    match_rows(const int *table, const int *wanted, size_t rows, size_t cols, unsigned *words)
{
    __shared__ bool matches[WARP];
    const unsigned lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    for (unsigned bit = warp; bit < WARP; bit += blockDim.x / WARP) {
        const size_t row = (size_t)blockIdx.x * WARP + bit;
        const bool match = row < rows && row_equals(table + row * cols, wanted, cols);
        if (lane == 0)
            matches[bit] = match;
    }
    __syncthreads(); // every result is written before warp 0 reads it
    if (warp == 0) {
        const unsigned word = __ballot_sync(ALL_LANES, matches[lane]);
        if (lane == 0)
            words[blockIdx.x] = word;
    }
}

static void run(const struct job *job)
{
    const size_t words = (job->rows + WARP - 1) / WARP;
    if (words > 0)
        match_rows<<<words, job->block>>>((const int *)job->a, (const int *)job->b, job->rows,
                                          job->cols, (unsigned *)job->out);
}

extern "C" const struct step THIS_STEP = {
    .title = "Which rows equal a vector",
    .problem = &row_match_problem,
    .run = run,
    .block = 512,
    .accepts = WHOLE_WARPS,
};
