#!/bin/sh
# With NVCC, the steps compile as C++14, with no warning, for each architecture that it knows. By
# ptxas's counts of registers, their blocks can be launched there, and their grids fit.
. tests/lib.sh
have "$NVCC" || { skip 'the steps compile for each architecture' 'no nvcc' && exit; }

archs=$("$NVCC" --list-gpu-code | grep -xE 'sm_(53|60|70|75|80|86|89|90|100|120)' | sort | xargs)
build() { make BUILD="$tmp" WERROR=1 NVCC="$NVCC" "$@"; }

# The three cards of compute capability 8 get the same PTX, so it is made once. ptxas runs for each.
gencode() { for arch; do printf '%s ' "-gencode arch=compute_$(echo "${arch#sm_}" | sed 's/^8./80/'),code=$arch"; done; }
expect 'no step tells those three apart' 1 ':0$' grep -cE '__CUDA_ARCH__.*\<8[1-9]0\>' steps/*/*.cu*

# The threads and the blocks that an SM can hold, as in cuda::arch_traits in CCCL.
limits() {
    case $1 in
    sm_75) echo 1024 16 ;;
    sm_86) echo 1536 16 ;;
    sm_89 | sm_120) echo 1536 24 ;;
    *) echo 2048 32 ;;
    esac
}

# compile PROGRAM [MAKE-ARGUMENT...]: PROGRAM.used gets lines of "architecture kernel registers spills
# threads". The last is the largest block that its __launch_bounds__ allows, which the PTX records.
# The macro lets step 17 include CUDA 13's cooperative_groups.h, which otherwise insists on C++17.
compile() (
    program=$1 for=$archs dialect='-std=c++14 -DCCCL_IGNORE_DEPRECATED_CPP_DIALECT'
    kept=$tmp/$program.kept
    mkdir "$kept" && shift || exit
    case $program in step06-cub | step06-groups | step07-ordered) dialect=-std=c++17 ;; esac
    case $program in
    step20-layer-norm | step22-rows) ;; # the library has these
    *-*) for=sm_75 ;;                   # the others are much like their step's kernel.cu
    esac
    # shellcheck disable=SC2086 # a list of architectures
    NVCC_APPEND_FLAGS="$dialect -Xptxas -v -keep -keep-dir $kept" build ARCH="$for" GENCODE="$(gencode $for)" \
        -o "$tmp/on-gpu/flags" "$@" "$tmp/on-gpu/$program.o" >"$tmp/$program.log" 2>&1 ||
        { grep -vE '^ptxas info|stack frame' "$tmp/$program.log"; exit 1; }
    awk -f tests/occupancy/registers.awk "$kept"/*.ptx "$tmp/$program.log" >"$tmp/$program.used"
    rm -r "$kept"
    test -s "$tmp/$program.used"
)

# Two at a time.
compile_half() { for program in $(programs | sed -n "$1"); do compile "$program" || return; done; }
compile_all() {
    build ARCH="$archs" "$tmp/on-gpu/flags" "$tmp/host/libharness.a" || return
    compile_half 'p;n' &
    compile_half 'n;p'
    second=$?
    wait $! && return $second
}
check "every step compiles for $archs" compile_all

# A block has 64K registers, and 32K on sm_53. A kernel that needs more fails to launch.
# shellcheck disable=SC2016 # an awk program
can_launch() {
    awk '$3 * $5 > ($1 == "sm_53" ? 32768 : 65536) { print FILENAME, $0; over++ } END { exit over || !NR }' "$@"
}
check 'every kernel has the registers for its largest block' can_launch "$tmp"/*.used

# Step 28 states its one block size, and its blocks per SM, in __launch_bounds__. ptxas then keeps to
# the registers that those leave, and spills what does not fit.
# shellcheck disable=SC2016 # an awk program
never_spills() { awk '$4 != 0 { print FILENAME, $0; over++ } END { exit over || !NR }' "$@"; }
check 'no kernel of step 28 spills registers' never_spills "$tmp"/step28*.used
cp -R steps/shared "$tmp/" && cp -R steps/28-attention "$tmp/98-changed"
sed -i 's/__launch_bounds__(BLOCK, /&2 * /' "$tmp/98-changed/grouped.cu"
check 'one with twice the blocks per SM compiles' compile step98-grouped STEP_SOURCES="$tmp/98-changed/grouped.cu"
expect 'and is found to spill' 1 step98-grouped never_spills "$tmp/step98-grouped.used"
cp -R steps/28-attention "$tmp/97-changed"
sed -i 's/__launch_bounds__(.*))//' "$tmp/97-changed/grouped.cu"
check 'one with no bounds compiles' compile step97-grouped STEP_SOURCES="$tmp/97-changed/grouped.cu"
expect 'and is found to lack the registers for 1024 threads' 1 ' 1024$' can_launch "$tmp/step97-grouped.used"

# grids PROGRAM: on each architecture, its launches are held against what fits.
grids() (
    ${CC:-cc} -std=c11 -D_DEFAULT_SOURCE -Icommon -DTHIS_STEP="$(echo "$1" | tr - _)" -c \
        tests/occupancy/launches.c -o "$tmp/launches.o" &&
        ${CXX:-c++} "$tmp/launches.o" "$tmp/on-gpu/$1.o" "$tmp/host/libharness.a" -o "$tmp/launches" || exit 2
    [ -s "$tmp/$1.used" ] || exit 2
    status=0
    for arch in $archs; do
        grep -q "^$arch " "$tmp/$1.used" || continue
        # shellcheck disable=SC2046 # lists of words
        "$tmp/launches" $(limits "$arch") $(grep "^$arch " "$tmp/$1.used" | cut -d ' ' -f 2,3) >"$tmp/grids" || status=$?
        sort -u -t : -k 1,1 "$tmp/grids" | sed "s/^/$arch /"
    done
    exit $status
)

# Step 27's grids are meant to fill the GPU several times, and its own header says how many.
grids_within() (export AIM="$1" && grids "$2")
echo 'int main() { printf("%d", BLOCKS_PER_SM); }' >"$tmp/aim.cu"
aim=$("$NVCC" -w -include stdio.h -include steps/27-sampling/parts.cuh "$tmp/aim.cu" -o "$tmp/aim" && "$tmp/aim") || exit

for program in $(programs); do
    case $program in
    step0[5-9] | step1[01457] | step2[38]) expect "$program sizes its grid to fit" 0 ' fits: ' grids "$program" ;;
    step27 | step27-split | step27-whole-row)
        expect "$program keeps to its BLOCKS_PER_SM" 0 ' fits: ' grids_within "$aim" "$program"
        expect "$program has more than half of those" 1 ' too many: ' grids_within $((aim / 2)) "$program"
        ;;
    *) check "$program launches no more than fits" grids "$program" ;;
    esac
done

# Step 14's kernel has more than 32 registers, so a count of threads alone says too much.
cp -R steps/14-columns "$tmp/99-changed"
sed -i 's/job->forced_blocks_per_sm/job->blocks_per_sm/' "$tmp/shared/launch.cuh"
check 'a step that does not ask CUDA compiles' compile step99 STEP_SOURCES="$tmp/99-changed/kernel.cu"
expect 'and is found to launch too many' 1 '^sm_90 too many' grids step99

# The benchmark takes the objects from above. So that C++17 is tried too, each step is compiled as far
# as PTX, which -G leaves unoptimised.
check 'the benchmark builds' build -j"$(nproc)" ARCH=sm_75 PEERS='cublas cub' -o "$tmp/on-gpu/flags" "$tmp/on-gpu/bench"
as_cxx17() {
    printf '%s\n' steps/[0-9][0-9]-*/*.cu |
        xargs -I FILE "$NVCC" -std=c++17 -Werror all-warnings -arch=sm_75 -G -ptx -Icommon -DTHIS_STEP=step FILE -o "$tmp/ptx"
}
check 'every step compiles as C++17' as_cxx17
