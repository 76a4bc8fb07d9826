#!/bin/sh
# --explain on other types and operators, and on all the mistakes and their fixed versions.
. tests/sim/lib.sh

# changed_step SED-SCRIPT [OPTION...] checks step 03 with that change.
changed_step() {
    build_changed sed "$1" steps/03-*/kernel.cu >/dev/null || return
    shift
    "$changed" --check "$@"
}
expect 'a step says which element is missing' 1 '^Cause: element 2499 is missing from the sum' \
    changed_step 's/i < n ?/i + 1 < n ?/' --n 2500
expect 'or counted twice' 1 '^Cause: element 0 is counted twice' \
    changed_step 's/i < n ?/i == 0 \&\& n > 0 ? 2 * a[0] * b[0] : &/'

build_fast tests/sim/lost.cu -DNUMBER=double '-DCOMBINE=fmax'
check_ways ', a maximum of doubles'
build_fast tests/sim/lost.cu -DNUMBER=int '-DCOMBINE(a,b)=min(a,b)'
check_ways ', a minimum of ints'

while IFS='|' read -r name elements; do
    build_fast "tests/sim/mistakes/$name.cu"
    expect "$name is explained" 1 "lost-input: .*: elements $elements\$" explain
done <<'EOF'
halving_drops_odd_element|2, 5, 8, 11, 14, 17, 20 and 23 to 24 of every 25
tree_rereads_inputs|3, 5 to 7, 9 to 15, 17 to 31 and 33 to 63
second_pass_reads_input|8 to 4999
EOF

# Some of these programs are too large to explain, or are no reductions, and are told so.
loses_nothing() { explain 2>&1 | tee "$tmp/err" | grep '^simulator: --explain' && ! grep lost-input "$tmp/err"; }
for file in tests/sim/mistakes/*.cu; do
    build_fast "$file" -DFIXED
    check "$file is right under --quick once fixed" is_right_quickly
    check 'and loses no input' loses_nothing
done

# any_of BODY [HOST]: a first kernel makes 64 inputs, a second runs BODY for each of them, and then
# the host runs HOST.
any_of() (
    export SIM_OPTIONS=--explain
    try "__global__ void make(int *x) { x[threadIdx.x] = 1 + threadIdx.x; }
__global__ void use(const int *x, int *out) { const int t = threadIdx.x; $1 }
int main() { int *x, *out; cudaMallocManaged(&x, 256); cudaMallocManaged(&out, 4); *out = 0;
make<<<1, 64>>>(x); use<<<1, 64>>>(x, out); cudaDeviceSynchronize(); ${2:-}; return *out == 0; }" 2>&1
)
expect 'an input that a kernel made is followed too' 0 'lost-input: .*: element 63$' any_of 'if (t < 63) atomicAdd(out, x[t]);'
expect 'inputs that matter only together are not lost' 0 'found no lost input' any_of 'if (x[t]) atomicOr(out, 1);'
expect 'an element that is counted twice gets a word' 0 'counted twice' any_of 'atomicAdd(out, x[t] + x[t / 64]);'
expect "so does a program that ends in a failed assert" 134 'lost-input: .*: element 63$' \
    any_of 'if (t < 63) atomicAdd(out, x[t]);' 'assert(*out == 2080)'
expect 'or in a crash' 139 'explain needs host code that does not crash' any_of '' '*(volatile int *)8 = 0'
expect 'or has no reduction' 1 'explain found no reduction' any_of ''
echo 'int main() {}' >"$tmp/plain.cpp"
expect 'or no CUDA at all' 0 'explain found no reduction' make -s BUILD="$BUILD" sim FILE="$tmp/plain.cpp" SIMFLAGS=--explain
