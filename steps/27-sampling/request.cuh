// What step 27's kernels are asked to do. The library's checks of it are here too.
#ifndef REQUEST_CUH
#define REQUEST_CUH

#include "../shared/rows.cuh"

enum { MAX_K = REDUCE_MAX_K };

template <class T> struct request {
    const T *logits; // row r starts at logits[r * stride]
    size_t stride, rows, cols;
    unsigned k;
    bool nan_wins;
    size_t *indices; // a token for each row, or for top-k its k best columns

    // For a draw.
    const float *uniform; // a random number for each row, or NULL for top-k
    float scale, top_p;   // scale is 1 / temperature

    T *values; // for top-k
};

#ifdef THIS_STEP
// The problem has a temperature of 0.8 and a top-p of 0.9.
static inline request<float> request_of(const struct job *job)
{
    return {
        (const float *)job->a, job->cols, job->rows, job->cols, job->k, false, (size_t *)job->out,
        (const float *)job->b, 1 / 0.8f,  0.9f,      NULL};
}
#endif

// The rest is for the library's functions.

// Whether the logits are a matrix within the limits, and `out` has `count` elements apart from it.
template <class T, class U> static bool can_answer(request<T> r, const U *out, size_t count)
{
    if (r.rows > REDUCE_MAX_SIDE || r.cols > REDUCE_MAX_SIDE || r.stride < r.cols)
        return false;
    const matrix<T> logits = {r.logits, r.stride, NULL, 0, r.rows, r.cols};
    return can_map(r.logits, span_of(logits, r.stride), out, count);
}

#endif
