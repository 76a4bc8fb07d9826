#!/bin/sh
# Large programs: repeated launches, and --quick.
. tests/sim/lib.sh

repeats() { make -s BUILD="$BUILD" sim FILE=tests/sim/repeats/main.cu MORE_FILES=tests/sim/repeats/count.c; }
repeats >/dev/null 2>&1
cp "$BUILD/sim/program" "$tmp/program"

# A traced run simulates every launch.
reuse_changes_nothing() {
    for trace in '' '--trace /dev/null'; do
        SIM_OPTIONS="--lines $trace" "$tmp/program" >"$tmp/run${trace:+-traced}" 2>&1
        echo "status $?" >>"$tmp/run${trace:+-traced}"
    done
    reused=$(sed -n 's/^simulated //p' "$tmp/run") all=$(sed -n 's/^simulated //p' "$tmp/run-traced")
    echo "$reused of $all launches were simulated"
    diff -I '^simulated' "$tmp/run-traced" "$tmp/run" && grep -q 'error: race' "$tmp/run" &&
        ! grep FAILED "$tmp/run" && [ "$reused" -lt $((all * 3 / 4)) ]
}
check 'reusing launches changes no result, count or report' reuse_changes_nothing
for loop in plain cleared 'never cleared' 'in place' allocated; do
    expect "a timing loop is simulated once: $loop" 0 "^$loop 1\$" "$tmp/program" loops
done

cat >"$tmp/quick.cu" <<'EOF'
__device__ int blocks_run;
__global__ void sum(const int *x, int *total, int racy, int stray)
{
    __shared__ int s[64];
    const int t = threadIdx.x;
    s[t] = x[blockIdx.x * 64 + t + (blockIdx.x == stray) * (1 << 20)];
    for (int stride = 32; stride > 0; stride /= 2) {
        if (blockIdx.x != racy)
            __syncthreads();
        if (t < stride)
            s[t] += s[t + stride];
    }
    if (t == 0)
        atomicAdd(total, s[0]), atomicAdd(&blocks_run, 1);
}
int main(int, char **argv)
{
    int *x, *total, blocks;
    cudaMallocManaged(&x, 4000 * 64 * sizeof *x);
    cudaMallocManaged(&total, sizeof *total);
    for (int i = *total = 0; i < 4000 * 64; i++)
        x[i] = 2;
    sum<<<4000, 64>>>(x, total, atoi(argv[1]), atoi(argv[2]));
    cudaMemcpyFromSymbol(&blocks, blocks_run, sizeof blocks);
    printf("%d in %d blocks\n", *total, blocks);
    if (argv[3])
        printf("%s\n", cudaGetErrorName(cudaMalloc(&x, (size_t)atoi(argv[3]) << 20)));
}
EOF
build_fast "$tmp/quick.cu"
quick() { SIM_OPTIONS=--quick "$tmp/program" "$@"; }
expect '--quick computes every block' 0 '^512000 in 4000 blocks$' quick -1 -1
expect 'and says what it did not check' 0 'checked [0-9]{2,3} of 4000 blocks.* did not check' quick -1 -1
expect 'it checks the first block' 1 'quick.cu:11: error: race-shared: .* block 0 ' quick 0 -1
expect 'and the last' 1 'quick.cu:11: error: race-shared: .* block 3999 ' quick 3999 -1
expect 'but not every block' 0 'blocks' quick 2001 -1
expect 'which the default does' 1 'race-shared: .* block 2001 ' "$tmp/program" 2001 -1
expect 'bounds are checked in every block' 1 'quick.cu:6: error: oob-global: .* block 2001 ' quick -1 2001
expect '--quick has more memory' 0 '^cudaSuccess$' quick -1 -1 300
expect 'up to 2 GiB' 2 'limit: .* of its 2048 MiB' quick -1 -1 2048
expect 'which the default suggests' 2 'SIMFLAGS=--quick' "$tmp/program" -1 -1 300
