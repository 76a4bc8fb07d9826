#!/bin/sh
# The simulator stops kernels that never end, and can be told to wait for one that is only long.
. tests/sim/lib.sh

file=tests/sim/programs/slow/endless.cu
build $file
check 'each endless kernel is stopped at its loop' reports_as_marked $file

cat >"$tmp/long.cu" <<'EOF'
__global__ void count(long n)
{
    long i = 0;
    while (i < n)
        i++;
    __syncthreads();
    if (threadIdx.x == 0)
        printf("counted %ld\n", i);
}
int main(int, char **argv) { count<<<1, atoi(argv[1])>>>(200000000 / atoi(argv[1])); }
EOF
build "$tmp/long.cu"
expect 'a very long loop is taken for endless' 1 'long.cu:4: error: no-progress' "$tmp/program" 1
expect 'SIM_PATIENCE lets it finish' 0 '^counted 200000000$' env SIM_PATIENCE=2 "$tmp/program" 1
expect 'the same work, shared among threads, finishes' 0 '^counted 2000000$' "$tmp/program" 100

# One block in the middle, which --quick does not check, never ends.
cat >"$tmp/middle.cu" <<'EOF'
__global__ void k(int step) { for (volatile int i = 0; blockIdx.x == 9001 && i < 1; i += step) {} }
int main() { k<<<20000, 32>>>(0); }
EOF
build_fast "$tmp/middle.cu"
expect '--quick stops an endless loop too' 1 'middle.cu:2: error: no-progress: thread 0 of block 9001 ' \
    env SIM_OPTIONS=--quick "$tmp/program"

# Each block waits for the clock, so that the launch takes 4 s on any machine.
cat >"$tmp/slow.cu" <<'EOF'
__global__ void waits()
{
    while (clock64() < 4 * CLOCKS_PER_SEC / 100 * (blockIdx.x + 1ll))
        for (int i = 0; i < 99999; i++) {}
}
int main() { waits<<<100, 1>>>(); }
EOF
build "$tmp/slow.cu"
is_silent() { run && [ "$status" -eq 0 ] && [ ! -s "$tmp/err" ]; }
expect 'on a terminal, a long launch shows its progress' 0 \
    'after 2 s, waits is at block [0-9]+ of 100, about [0-9]+ s more.* SIMFLAGS=--quick' \
    script -qec "$tmp/program" /dev/null
check 'and a script sees none of that' is_silent

# One block, whose loop is too long for --quick to check all of it, and then a race.
cat >"$tmp/long-block.cu" <<'EOF'
__global__ void sum(const int *x, int n, int *out)
{
    __shared__ int s[64];
    int mine = 0;
    for (int i = threadIdx.x; i < n; i += 64)
        mine += x[i];
    atomicAdd(out, mine);
    s[threadIdx.x] = mine;
    out[1 + threadIdx.x] = s[threadIdx.x ^ 32];
}
int main()
{
    int n = 3000000, *x, *out;
    cudaMallocManaged(&x, n * sizeof *x);
    cudaMallocManaged(&out, 65 * sizeof *out);
    for (int i = *out = 0; i < n; i++)
        x[i] = i % 3;
    sum<<<1, 64>>>(x, n, out);
    cudaDeviceSynchronize();
    printf("sum %d\n", *out);
}
EOF
build_fast "$tmp/long-block.cu"
run --quick >"$tmp/both"
for said in '^sum 3000000$' 'long-block.cu:9: error: race-shared' 'checked only the first 2.21 accesses'; do
    expect "a long block under --quick: $said" 0 "$said" cat "$tmp/both"
done
