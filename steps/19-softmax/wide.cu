// Step 19's second trick: 16-byte loads and stores, where the rows allow them.
//
// V is what one load brings: a wide vector, or a single element.
#include "../shared/rows.cuh"
#include "../shared/summary.cuh"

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

// A thread holds its first batch, and reads any others twice.
template <class V, int LOADS, int LANES, class T>
static __global__ void __launch_bounds__(MAX_BLOCK, 1) softmax_rows(matrix<T> m)
{
    const row<V> r = from(own_row<V>(m), first_vector<LOADS, LANES>());
    const ptrdiff_t step = LOADS * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        all = join(all, read_batch<LOADS, LANES>(from(r, i)).own);
    const auto held = read_batch<LOADS, LANES>(r);
    all = row_join(join(all, held.own));

    write_batch<LOADS, LANES>(r, held, all);
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        write_batch<LOADS, LANES>(from(r, i), read_batch<LOADS, LANES>(from(r, i)), all);
}

template <class V, int LOADS, int LANES, class T>
static void launch_as(struct launch on, matrix<T> m)
{
    const dim3 block = whole_warps(on, divide_up(m.cols, LOADS * V::WIDTH));
    softmax_rows<V, LOADS, LANES><<<divide_up(m.rows, block.y), block, 0, on.stream>>>(m);
}

template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    if (m.cols % wide<T>::WIDTH == 0 && is_aligned(m))
        return launch_as<wide<T>, 4, WARP>(on, m);
    return launch_as<narrow<T, 1>, 20, WARP>(on, m);
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_softmax(launch_of(job), matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Online softmax, with 16-byte loads",
    .problem = &softmax_problem,
    .run = run,
    .block = MAX_BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
};
