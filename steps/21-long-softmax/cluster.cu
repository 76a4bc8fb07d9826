// Step 21's idea alone: a cluster of blocks shares each row. It needs sm_90.
//
// Each block summarises a part of the row, and writes its summary into the shared memory of every
// block of the cluster. cluster.cuh has that exchange.
#include "cluster.cuh"

enum { BLOCK = 512, PART = 8192 }; // a row gets a block for each part of this many columns

static __global__ void __launch_bounds__(MAX_BLOCK) softmax_rows(matrix<bf16> m, size_t length)
{
    announce_start();
    const auto r = own_part<narrow<bf16, 1>>(m, length);
    summary all = no_elements();
    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        all = join(all, {element(r.in[i], 0), 1.0f});
    all = cluster_join(row_join(all));

    const float factor = __fdividef(1.0f, all.sum);
    for (ptrdiff_t i = threadIdx.x; i < r.length; i += blockDim.x)
        r.out[i] = {(bf16)(fast_exp(element(r.in[i], 0) - all.max) * factor)};
}

template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    const auto kernel = softmax_rows;
    const unsigned block = whole_warps(on, m.cols);
    launch_clusters(on, kernel, m, cluster_size(kernel, divide_up(m.cols, PART), block), block);
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_softmax(launch_of(job), matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Softmax with a cluster of blocks: the idea alone",
    .problem = &long_softmax_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
    .needs_clusters = true,
};
