// Mistakes whose report can be ended without mending them. Each kernel's comment has words that its
// first advice must have, and after a ! a word that none of its advice may have. With -DFIXED each
// kernel has followed its advice, and must be right. The argument names the kernel to run.
#include <cstdio>
#include <cstring>

#ifdef FIXED
#define MENDED(wrong, right) right
#else
#define MENDED(wrong, right) wrong
#endif
#define ADVISED_BARRIER MENDED((void)0, __syncthreads())

enum { THREADS = 64, SUM = THREADS * (THREADS - 1) / 2 };

// Each kernel gets x[i] = i for two blocks, and zeros in `scratch`. Its answer is the sum of `out`.
#define KERNEL(name) __global__ void name(int *x, int *scratch, int *out)
#define T ((int)threadIdx.x)

static __device__ int sum_of(int *slots, int value)
{
    slots[T] = value;
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (T < stride)
            slots[T] += slots[T + stride];
    }
    __syncthreads();
    return slots[0];
}

static __device__ int warp_sum(int value)
{
    for (int flip = 16; flip > 0; flip /= 2)
        value += __shfl_xor_sync(~0u, value, flip);
    return value;
}

// A slot is read and then used again, as in softmax and LayerNorm.

KERNEL(tree_twice) // advice: __syncthreads() after the read ! atomic
{
    __shared__ int slots[THREADS];
    const int total = sum_of(slots, x[T]);
    ADVISED_BARRIER;
    out[T] = sum_of(slots, total - SUM + 1);
}

KERNEL(global_tree_twice) // advice: __syncthreads() after the read ! atomic
{
    const int total = sum_of(scratch, x[T]);
    ADVISED_BARRIER;
    out[T] = sum_of(scratch, total - SUM + 1);
}

KERNEL(warp_totals_twice) // advice: is used again ! atomic
{
    __shared__ int totals[2];
    int value = x[T];
    for (int pass = 0; pass < 2; pass++) {
        value = warp_sum(value);
        if (T % 32 == 0)
            totals[T / 32] = value;
        __syncthreads();
        value = totals[0] + totals[1] - (pass ? 0 : SUM - 1);
        ADVISED_BARRIER;
    }
    out[T] = value;
}

KERNEL(total_cleared) // advice: __syncthreads() after the read ! an atomic
{
    __shared__ int total;
    if (T == 0)
        total = SUM;
    __syncthreads();
    const int old = total;
    ADVISED_BARRIER;
    if (T == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, old - SUM + 1);
    __syncthreads();
    out[T] = total;
}

KERNEL(last_thread_reuses) // advice: __syncthreads() after the read ! atomic
{
    __shared__ int mean;
    if (T == 0)
        mean = 7;
    __syncthreads();
    const int old = mean;
    ADVISED_BARRIER;
    if (T == THREADS - 1)
        mean = old + 50;
    __syncthreads();
    out[T] = mean + old;
}

KERNEL(mean_in_place) // advice: Put a __syncthreads() ! atomic
{
    __shared__ int sum;
    if (T == 0)
        sum = THREADS * THREADS;
    __syncthreads();
    if (T == 0)
        sum = sum / THREADS;
    ADVISED_BARRIER;
    out[T] = sum;
}

KERNEL(row_in_place) // advice: read into a local variable ! atomic
{
    out[T] = THREADS + 1;
    __syncthreads();
    MENDED(, const int first = out[0]; __syncthreads());
    out[T] -= MENDED(out[0], first) / THREADS;
}

// Updates that are lost.

KERNEL(plus_equals) // advice: use an atomic
{
    MENDED(*out += THREADS, atomicAdd(out, THREADS));
}

KERNEL(through_a_local) // advice: use an atomic
{
    __shared__ int sum;
    if (T == 0)
        sum = 0;
    __syncthreads();
    MENDED(const int old = sum, );
    MENDED(sum = old + 1, atomicAdd(&sum, 1));
    __syncthreads();
    out[T] = sum;
}

KERNEL(leaders_add) // advice: use an atomic
{
    MENDED(const int old = *out, );
    const int part = warp_sum(THREADS);
    if (T % 32 == 0)
        MENDED(*out = old + part, atomicAdd(out, part));
}

KERNEL(histogram) // advice: use an atomic
{
    MENDED(out[x[T] % 5] += THREADS, atomicAdd(&out[x[T] % 5], THREADS));
}

KERNEL(first_holds_maximum) // advice: use an atomic
{
    const int mine = THREADS * THREADS - x[T];
#ifdef FIXED
    atomicMax(out, mine);
#else
    if (mine > *out)
        *out = mine;
#endif
}

KERNEL(last_holds_maximum) // advice: use an atomic
{
    const int mine = T == THREADS - 1 ? THREADS * THREADS : 0;
#ifdef FIXED
    atomicMax(out, mine);
#else
    if (out[0] < mine) {
        out[0] = mine;
    }
#endif
}

KERNEL(all_divide) // advice: let one thread make it
{
    __shared__ int sum;
    if (T == 0)
        sum = 2 * THREADS;
    __syncthreads();
    if (MENDED(true, T == 0))
        sum /= 2;
    __syncthreads();
    out[T] = sum;
}

KERNEL(blocks_add) // advice: use an atomic
{
    if (T == 0)
        MENDED(*(volatile int *)out += THREADS * 32, atomicAdd(out, THREADS * 32));
}

// Stores that meet. An atomicExch would end each report.

KERNEL(blocks_clear_total) // advice: with cudaMemset ! atomicExch
{
    if (MENDED(blockIdx.x == 0 && T == 0, false))
        *out = 0;
    __syncthreads();
    atomicAdd(out, 32);
}

KERNEL(blocks_share_slot) // advice: it may lack blockIdx ! atomic
{
    if (T == 0)
        out[MENDED(0, blockIdx.x)] = THREADS * 32 + (blockIdx.x ? 1 : -1);
}

KERNEL(blocks_tie) // advice: equal only for this data
{
    if (T == 0)
        out[MENDED(0, blockIdx.x)] = THREADS * 32;
}

KERNEL(counter_wraps) // advice: Find out why both threads have this index ! atomic
{
    out[atomicInc((unsigned *)scratch, MENDED(31, THREADS))] = T < 32 ? 60 : 68;
}

// Indices that go too far. A bounds check would end each report, and mends only the first.

KERNEL(spare_threads) // advice: bounds check is right for a thread that has no work
{
    const int i = 100 + T;
    if (MENDED(true, i < 2 * THREADS))
        scratch[T] = x[i];
    out[T] = THREADS;
}

KERNEL(bin_rounds_up) // advice: Find out why the index got there
{
    atomicAdd(&out[x[T] * THREADS / MENDED((THREADS - 1), THREADS)], THREADS);
}

KERNEL(shared_too_small) // advice: Find out why the index got there
{
    __shared__ int slots[MENDED(32, THREADS)];
    out[T] = sum_of(slots, 1);
}

KERNEL(local_too_small) // advice: Find out why the index got there
{
    int parts[MENDED(3, 4)] = {};
    for (int i = 0; i < THREADS; i++)
        parts[i % 4]++;
    for (int part : parts)
        out[T] += part;
}

KERNEL(signed_byte) // advice: Find out why the index got there
{
    atomicAdd(&out[(MENDED(signed, unsigned) char)(4 * x[T]) / 4], THREADS);
}

KERNEL(idle_lanes) // advice: The value may be unused
{
    __shared__ int totals[32];
    if (T < 2)
        totals[T] = THREADS;
    __syncthreads();
    out[T] = __shfl_sync(~0u, MENDED(totals[T % 32], T % 32 < 2 ? totals[T % 32] : 0), 0);
}

#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
static const struct {
    const char *name;
    void (*kernel)(int *, int *, int *);
} cases[] = {CASE(tree_twice),         CASE(global_tree_twice),  CASE(warp_totals_twice),
             CASE(total_cleared),      CASE(last_thread_reuses), CASE(mean_in_place),
             CASE(row_in_place),       CASE(plus_equals),        CASE(through_a_local),
             CASE(leaders_add),        CASE(histogram),          CASE(first_holds_maximum),
             CASE(last_holds_maximum), CASE(all_divide),         CASE(blocks_add),
             CASE(blocks_clear_total), CASE(blocks_share_slot),  CASE(blocks_tie),
             CASE(counter_wraps),      CASE(spare_threads),      CASE(bin_rounds_up),
             CASE(shared_too_small),   CASE(local_too_small),    CASE(signed_byte),
             CASE(idle_lanes)};

static int *managed(int count, int step)
{
    int *data;
    cudaMallocManaged(&data, count * sizeof *data);
    for (int i = 0; i < count; i++)
        data[i] = i * step;
    return data;
}

int main(int, char **argv)
{
    int *x = managed(2 * THREADS, 1), *scratch = managed(THREADS, 0), *out = managed(THREADS, 0);
    for (const auto &c : cases)
        if (!strcmp(c.name, argv[1]))
            c.kernel<<<strncmp(c.name, "blocks", 6) ? 1 : 2, THREADS>>>(x, scratch, out);
    cudaDeviceSynchronize();
    int got = 0;
    for (int i = 0; i < THREADS; i++)
        got += out[i];
    printf("got %d want %d\n", got, THREADS * THREADS);
}
