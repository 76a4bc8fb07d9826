// Step 21's second trick: an exchange with no fence. See mailbox.cuh.
#include "../shared/batches.cuh"
#include "mailbox.cuh"

enum { BLOCK = 640, PART = 8192 }; // a row gets a block for each part of this many columns
enum { HELD = 32 };                // elements in each thread's registers

// Step 19's kernel, on a part of the row. Two of the largest blocks must fit in a multiprocessor.
template <class V, class T>
static __global__ void TWO_PER_SM(BLOCK) softmax_rows(matrix<T> m, size_t length)
{
    enum { LOADS = HELD / V::WIDTH, LANES = WARP };
    __shared__ mailbox box;
    open_mailbox(&box);
    const row<V> r = from(own_part<V>(m, length), first_vector<LOADS, LANES>());
    const ptrdiff_t step = LOADS * blockDim.x;

    summary all = no_elements();
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        all = join(all, read_batch<LOADS, LANES>(from(r, i)).own);
    const auto held = read_batch<LOADS, LANES>(r);
    all = exchange(&box, row_join(join(all, held.own)));

    write_batch<LOADS, LANES>(r, held, all);
#pragma unroll 1
    for (ptrdiff_t i = step; i < r.length; i += step)
        write_batch<LOADS, LANES>(from(r, i), read_batch<LOADS, LANES>(from(r, i)), all);
}

template <class T> static void launch_softmax(struct launch on, matrix<T> m)
{
    // Only the length of the rows chooses the order of the additions, as in step 19.
    const auto kernel = m.cols % wide<T>::WIDTH != 0 ? softmax_rows<narrow<T, 1>, T>
                        : is_aligned(m)              ? softmax_rows<wide<T>, T>
                                                     : softmax_rows<narrow<T>, T>;
    on.block = min(on.block, (unsigned)BLOCK);
    const unsigned blocks = cluster_size(kernel, divide_up(m.cols, PART), on.block);
    const size_t threads = divide_up(part_length(m.cols, blocks), HELD);
    launch_clusters(on, kernel, m, blocks, whole_warps(on, threads));
}

static void run(const struct job *job)
{
    if (job->n > 0)
        launch_softmax(launch_of(job), matrix_of(job));
}

extern "C" const struct step THIS_STEP = {
    .title = "Softmax with a cluster of blocks, and mailboxes",
    .problem = &long_softmax_problem,
    .run = run,
    .block = BLOCK,
    .accepts = WHOLE_WARPS,
    .max_rows = INT32_MAX,
    .needs_clusters = true,
};
