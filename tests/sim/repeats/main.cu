// Seeded random launches, copies and allocations, many of which repeat. It prints every result, so
// that a run which reuses launches can be compared with one which does not.
//
// With the argument "loops" it runs timing loops, and prints how many launches were simulated.
#include <stdio.h>
#include <string.h>

enum { N = 96, BUFFERS = 3, STEPS = 3000 };

extern "C" __device__ void count_launch(void); // plain C, in count.c
extern "C" int launches_counted(void);

__device__ int offset;

static __global__ void tree(const int *in, int *out, int n)
{
    __shared__ int slots[32];
    const int t = threadIdx.x, i = blockIdx.x * 32 + t;
    if (i == 0)
        count_launch();
    slots[t] = i < n ? in[i] : 0;
    for (int stride = 16; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride)
            slots[t] += slots[t + stride];
    }
    if (t == 0)
        out[blockIdx.x] = (slots[0] + offset) % 3;
}

static __global__ void add_up(const int *in, int *out, int n)
{
    if (threadIdx.x == 0 && blockIdx.x == 0)
        count_launch();
    if (threadIdx.x == 0 && n % 2)
        printf("block %d has %d\n", blockIdx.x, in[N - 1]);
    atomicAdd(out + n % 2, in[2 + threadIdx.x] % 2);
}

static __global__ void add_floats(const int *in, int *out, int n)
{
    const float term = 0.1f * (float)(in[2 + threadIdx.x] % 3 + n);
    atomicAdd((float *)out, term);
    if (n % 2 && atomicAdd(out + 1, 1) % 5 == 0) // which makes the launch depend on the total
        atomicAdd(out, 1);
}

static __global__ void stripes(const int *in, int *out, int n)
{
    const int i = blockIdx.x * 32 + threadIdx.x;
    if (i == 0)
        count_launch();
    if (i % 3 == 0 && i < n)
        out[i] = in[i] == 1;
}

static __global__ void store_address(const int *in, int *out, int)
{
    if (threadIdx.x == 0 && blockIdx.x == 0)
        memcpy(out + 4, &in, sizeof in);
}

static unsigned below(unsigned limit)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33) % limit;
}

static void upload(int *buffer, int seed)
{
    int host[N];
    for (int i = 0; i < N; i++)
        host[i] = i * seed % 3;
    cudaMemcpy(buffer, host, sizeof host, cudaMemcpyDefault);
}

static void shuffle_work(void)
{
    void (*const kernels[])(const int *, int *, int) = {tree, add_up, stripes, add_floats};
    int *buffers[BUFFERS], host[N];
    for (int i = 0; i < BUFFERS; i++) {
        i ? cudaMalloc(&buffers[i], sizeof host) : cudaMallocManaged(&buffers[i], sizeof host);
        upload(buffers[i], i);
    }
    for (int step = 0; step < STEPS; step++) {
        const unsigned a = below(BUFFERS), b = below(BUFFERS), dice = below(16);
        const int value = (int)below(2);
        if (dice < 8) {
            kernels[dice % 4]<<<3, 32>>>(buffers[a], buffers[b], N - value);
        } else if (dice < 12) {
            upload(buffers[a], value + 1);
        } else if (dice == 12) {
            cudaMemcpyToSymbol(offset, &value, sizeof value);
        } else if (dice == 13) {
            snprintf((char *)buffers[0], 2, "%c", value); // which no hook sees
        } else if (dice == 14 && a) {
            cudaFree(buffers[a]);
            cudaMalloc(&buffers[a], sizeof host);
            cudaMemset(buffers[a], 0, sizeof host - (size_t)value * 40);
        } else if (a != b) {
            const int *stored;
            store_address<<<1, 1>>>(buffers[a], buffers[b], 0);
            cudaMemcpy(&stored, buffers[b] + 4, sizeof stored, cudaMemcpyDefault);
            printf("%s\n", stored == buffers[a] ? "its own address" : "FAILED");
            upload(buffers[b], 1);
        }
        cudaMemcpy(host, buffers[b], sizeof host, cudaMemcpyDefault);
        unsigned digest = 0;
        for (const int word : host)
            digest = digest * 31 + (unsigned)word;
        printf("%d: %u\n", step, digest);
    }
}

static void timing_loops(void)
{
    int *in, *out;
    cudaMalloc(&in, N * sizeof *in);
    cudaMalloc(&out, N * sizeof *out);
    upload(in, 1);
    for (int trip = 0; trip < 100; trip++)
        tree<<<3, 32>>>(in, out, N);
    printf("plain %d\n", launches_counted());
    for (int trip = 0; trip < 100; trip++) {
        cudaMemset(out, 0, sizeof *out);
        add_up<<<3, 32>>>(in, out, N);
    }
    printf("cleared %d\n", launches_counted());
    for (int trip = 0; trip < 100; trip++)
        add_up<<<2, 32>>>(in, out, N);
    printf("never cleared %d\n", launches_counted());
    for (int trip = 0; trip < 100; trip++) {
        upload(in, 1);
        stripes<<<3, 32>>>(in, in, N);
    }
    printf("in place %d\n", launches_counted());
    for (int trip = 0; trip < 100; trip++) {
        cudaMalloc(&in, N * sizeof *in);
        upload(in, 2);
        tree<<<3, 32>>>(in, out, N - 1);
        cudaFree(in);
    }
    printf("allocated %d\n", launches_counted());
}

int main(int argc, char **)
{
    argc > 1 ? timing_loops() : shuffle_work();
    printf("simulated %d\n", launches_counted());
}
