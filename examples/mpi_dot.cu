// Step 26's dot product over MPI. The answer has the same bits for any number of ranks.
//
//     make mpi RANKS=3 N=100000
//
// Each rank cuts its share of the vectors into pieces that are whole subtrees of step 26's tree,
// and sums each piece on its GPU. The ranks exchange those sums, and every rank adds the top of the
// tree.
#define OMPI_SKIP_MPICXX // only MPI's C functions are needed
#define MPICH_SKIP_MPICXX
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/random.h"
#include "reductions.h"

#define CHECK(call) check(call, #call, __LINE__)

// A failed MPI call ends every rank by itself. A failed CUDA call must do the same.
static void check(cudaError_t error, const char *call, int line)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s:%d: %s failed: %s\n", __FILE__, line, call, cudaGetErrorString(error));
    MPI_Abort(MPI_COMM_WORLD, 2);
}

// Zeroed memory on the host. There is room for one more than `count`, which may be 0.
static void *allocate(size_t count, size_t size)
{
    void *const memory = calloc(count + 1, size);
    if (memory == NULL) {
        fprintf(stderr, "mpi_dot: the host has no memory left; choose a smaller n\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
        exit(2);
    }
    return memory;
}

// One call of step 26, on vectors in device memory. Waits for the answer.
static float gpu_dot(const float *a, const float *b, size_t n)
{
    const size_t bytes = reduce_dot_same_bits_bytes(n);
    struct reduce_workspace workspace = {};
    void *memory;
    float *out, sum;
    CHECK(cudaMalloc(&memory, bytes));
    CHECK(cudaMalloc(&out, sizeof *out));
    CHECK(reduce_workspace_init(&workspace, memory, bytes, NULL));

    CHECK(reduce_dot_same_bits(a, b, n, out, workspace, NULL));
    CHECK(cudaMemcpy(&sum, out, sizeof sum, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(out));
    CHECK(cudaFree(memory));
    return sum;
}

// Elements `first` to `end` - 1 of both vectors, in device memory. a[0] is element `first`.
struct share {
    size_t first, end;
    float *a, *b;
};

// A whole subtree. A length of 0 means that there is none.
struct piece {
    size_t length;
    float sum;
};

enum { MAX_PIECES = 128 }; // in one share: each power of two comes at most twice

// The longest subtree that starts at `first` and does not pass `end`.
static size_t piece_length(size_t first, size_t end)
{
    size_t length = 1;
    while (first % (2 * length) == 0 && first + 2 * length <= end)
        length *= 2;
    return length;
}

// The sum of the subtree of that length which starts with the piece *next. Uses up its pieces.
static float subtree_sum(const struct piece **next, size_t length)
{
    if ((*next)->length == 0) // past n
        return 0.0f;
    if ((*next)->length == length)
        return (*next)++->sum;
    const float left = subtree_sum(next, length / 2);
    return left + subtree_sum(next, length / 2);
}

// Every rank calls this, and gets the answer. The shares may have any lengths, but they must follow
// each other in the order of the ranks, from element 0 on.
static float mpi_dot(struct share share, int ranks)
{
    struct piece mine[MAX_PIECES] = {};
    for (size_t at = share.first, k = 0; at < share.end; at += mine[k++].length) {
        const size_t i = at - share.first, length = piece_length(at, share.end);
        mine[k] = {length, gpu_dot(share.a + i, share.b + i, length)};
    }

    const size_t places = (size_t)ranks * MAX_PIECES;
    struct piece *const all = (struct piece *)allocate(places, sizeof *all);
    MPI_Allgather(mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, MPI_COMM_WORLD);
    size_t count = 0;
    for (size_t i = 0; i < places; i++) // close the gaps between the ranks' lists
        if (all[i].length > 0)
            all[count++] = all[i];
    all[count].length = 0; // marks the end

    const struct piece *next = all;
    const float sum = subtree_sum(&next, (size_t)1 << 63);
    free(all);
    return isnan(sum) ? NAN : sum; // as in step 26, every NaN becomes the same one
}

// The rest of the file tries it out.

enum { SEED = 1 }; // as in the steps

// The usual way, for comparison: one sum per rank, and MPI adds them.
static float allreduce_dot(struct share share)
{
    float sum = gpu_dot(share.a, share.b, share.end - share.first);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

// Part of the stream of numbers with which `./step26 --n N` fills first a, and then b.
static float *upload_random(size_t n, size_t first, size_t count)
{
    struct random random = random_for_shape(SEED, 1, n);
    random_skip(&random, first);
    float *on_gpu;
    CHECK(cudaMalloc(&on_gpu, count * sizeof(float)));
    float *const values = (float *)allocate(count, sizeof(float));
    for (size_t i = 0; i < count; i++)
        values[i] = random_signed(&random);
    CHECK(cudaMemcpy(on_gpu, values, count * sizeof(float), cudaMemcpyHostToDevice));
    free(values);
    return on_gpu;
}

static struct share make_share(size_t n, size_t first, size_t end)
{
    return {first, end, upload_random(n, first, end - first),
            upload_random(n, n + first, end - first)};
}

static void free_share(struct share share)
{
    CHECK(cudaFree(share.a));
    CHECK(cudaFree(share.b));
}

// The ranks on one machine take its GPUs in turn, and share them if there are too few.
static void choose_gpu(void)
{
    MPI_Comm machine;
    int local_rank, gpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_free(&machine);
    CHECK(cudaGetDeviceCount(&gpus));
    CHECK(cudaSetDevice(local_rank % gpus));
}

static unsigned print_answer(const char *name, float sum)
{
    unsigned bits;
    memcpy(&bits, &sum, sizeof bits);
    printf("%-16s 0x%08x  %.9g\n", name, bits, sum);
    return bits;
}

// Only to check the answer: this needs room for the whole of both vectors on one GPU.
static bool report(size_t n, int ranks, float by_pieces, float by_allreduce)
{
    const struct share whole = make_share(n, 0, n);
    printf("n = %zu on %d rank%s\n", n, ranks, ranks == 1 ? "" : "s");
    const unsigned want = print_answer("one GPU", gpu_dot(whole.a, whole.b, n));
    const unsigned got = print_answer("mpi_dot", by_pieces);
    print_answer("MPI_Allreduce", by_allreduce);
    puts(got == want ? "mpi_dot has the same bits as one GPU." : "mpi_dot is WRONG.");
    free_share(whole);
    return got == want;
}

static bool is_length(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= 12 && text[digits] == '\0';
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc != 2 || !is_length(argv[1])) {
        if (rank == 0)
            fprintf(stderr,
                    "usage: mpi_dot n, where n is a length of up to 12 digits, such as 2500\n");
        MPI_Finalize();
        return 2;
    }
    const size_t n = strtoull(argv[1], NULL, 10);

    choose_gpu();
    const struct share share = make_share(n, n * rank / ranks, n * (rank + 1) / ranks);
    const float by_pieces = mpi_dot(share, ranks), by_allreduce = allreduce_dot(share);
    free_share(share);

    const bool right = rank != 0 || report(n, ranks, by_pieces, by_allreduce);
    MPI_Finalize();
    return right ? 0 : 1;
}
