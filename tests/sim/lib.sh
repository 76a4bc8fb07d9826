# shellcheck shell=sh
# What the simulator's tests share, on top of tests/lib.sh.
. tests/lib.sh
: "${CXX:=c++}"
unset SIM_OPTIONS SIM_MEMORY_MB SIM_PATIENCE

make -s BUILD="$BUILD" "$BUILD/sim/libsim.a" "$BUILD/sim/rewrite" || exit

# build FILE [FLAG...] makes $tmp/program.
build() {
    build_source=$1
    shift
    rm -f "$tmp/program"
    BUILD=$BUILD CXX=$CXX common/sim/compile "$build_source" "$tmp/program.o" "$@" &&
        $CXX "$tmp/program.o" "$BUILD/sim/libsim.a" -lm -o "$tmp/program"
}

# run [OPTION...] runs it, and leaves $tmp/out, $tmp/err, $status, and in $tmp/found a line
# "LINE SEVERITY KIND" for each fault. The time limit only keeps a broken simulator from hanging.
run() {
    SIM_OPTIONS=$* timeout 300 ${EMULATOR:+"$EMULATOR"} "$tmp/program" >"$tmp/out" 2>"$tmp/err"
    status=$?
    sed -nE 's/^.*:([0-9]+): (error|warning): ([a-z-]+): .*/\1 \2 \3/p' "$tmp/err" |
        sort >"$tmp/found"
    cat "$tmp/out" "$tmp/err"
    echo "exit status $status"
}

status_follows_errors() {
    if grep -q ' error ' "$tmp/found"; then [ "$status" -eq 1 ]; else [ "$status" -eq 0 ]; fi
}

# reports_as_marked FILE [OPTION] for a file in tests/sim/programs: see check.h there.
reports_as_marked() {
    run "${2:-}"
    awk -v strict="$([ "${2:-}" = --strict ] && echo 1)" '
        sub(/.*\/\/ /, "") && /^(strict )?(error|warning): / {
            for (i = split($0, marks, /, /); i > 0; i--) {
                if (sub(/^strict /, "", marks[i]) && !strict)
                    continue
                split(marks[i], words, /: /)
                print FNR, strict ? "error" : words[1], words[2]
            }
        }' "$1" | sort | diff - "$tmp/found" &&
        status_follows_errors && grep -qx finished "$tmp/out" && ! grep FAILED "$tmp/out"
}

# check_programs and check_mistakes take the files for which `$only FILE` succeeds.
only=true
in_sample() {
    case ${1##*/} in
    memory.cu | warps.cu | clusters.cu | tail_not_zeroed.cu | no_barrier_between_steps.cu) ;;
    *) false ;;
    esac
}

check_programs() {
    for file in tests/sim/programs/*.cu; do
        $only "$file" || continue
        case $CXX:$file in *clang*/gcc_only.cu) continue ;; esac
        # shellcheck disable=SC2046 # a list of flags
        check "$CXX builds $file" build "$file" $(sed -n 's|^// flags: ||p' "$file")
        check "$file is reported on its marked lines alone" reports_as_marked "$file"
        if grep -q '// strict' "$file"; then
            check "$file is, under --strict too" reports_as_marked "$file" --strict
        fi
    done
}

# Each file in tests/sim/mistakes prints "got X want Y", and says which kind of fault it has.
is_right() {
    run "$@"
    [ "$status" -eq 0 ] && [ ! -s "$tmp/err" ] && answer_is '=='
}

answer_is() {
    awk '$1 == "got" && $3 == "want" { seen = 1; holds = $2 '"$1"' $4 } END { exit !(seen && holds) }' \
        "$tmp/out"
}

is_diagnosed() {
    run "$2"
    kind=$(sed -n 's|^// expect: ||p' "$1")
    if [ "$kind" = wrong-result ]; then
        [ ! -s "$tmp/err" ] && answer_is '!='
    else
        awk -v kind="$kind" '/\/\/ FAULT/ { print FNR, "error", kind; print FNR, "warning", kind }' \
            "$1" | grep -Fxq -f "$tmp/found" &&
            { [ "$status" -eq 1 ] || ! grep -q ' error ' "$tmp/found"; }
    fi
}

check_mistakes() {
    for file in tests/sim/mistakes/*.cu; do
        $only "$file" || continue
        build "$file"
        check "$CXX: $file is diagnosed" is_diagnosed "$file" ''
        check "$CXX: $file is diagnosed in reverse" is_diagnosed "$file" --reverse
        build "$file" -DFIXED
        check "$CXX: $file is clean once fixed" is_right --strict
        check "$CXX: $file is clean once fixed, in reverse" is_right --reverse
    done
}

# advises KERNEL WORDS UNWANTED, for tests/sim/programs/advice/kernels.cu.
advises() {
    for order in '' --reverse; do
        SIM_OPTIONS=$order "$tmp/program" "$1" 2>&1 | tee "$tmp/err"
        grep -m 1 '^    ' "$tmp/err" | grep -qF "$2" || return
        [ -z "$3" ] || ! grep '^    ' "$tmp/err" | grep -qF "$3" || return
    done
}

is_mended() { SIM_OPTIONS=--strict "$tmp/program" "$1" >"$tmp/out" && cat "$tmp/out" && answer_is '=='; }

check_advice() {
    sed -nE 's,^KERNEL\((.*)\) // advice: ,\1|,p' tests/sim/programs/advice/kernels.cu | sed 's/ ! /|/' >"$tmp/cases"
    check "$CXX builds tests/sim/programs/advice/kernels.cu" build tests/sim/programs/advice/kernels.cu
    while IFS='|' read -r kernel words unwanted; do
        check "$CXX: $kernel is told: $words" advises "$kernel" "$words" "$unwanted"
    done <"$tmp/cases"
    build tests/sim/programs/advice/kernels.cu -DFIXED
    while IFS='|' read -r kernel _; do
        check "$CXX: that mends $kernel" is_mended "$kernel"
    done <"$tmp/cases"
}

counts_as_marked() {
    build tests/sim/requests.cu && run --lines || return
    awk 'sub(/.*; +\/\/ /, "") { print FNR, $0 }' tests/sim/requests.cu >"$tmp/want"
    awk 'sub(/.*\.cu:/, "", $NF) { print $NF, $1, $2, $3, $4, $5, $6 }' "$tmp/out" | diff "$tmp/want" -
}

line_of() { grep -n "// $1\$" tests/sim/tree.cu | cut -d: -f1; }

# Each of the statement's three accesses is 47 requests with modulo, and otherwise 12. The strided
# tree's 12 take 47 passes. This leaves tree.cu built.
check_counts() {
    check "$CXX: requests, lanes, conflicts and sectors are as worked out" counts_as_marked
    build tests/sim/tree.cu
    for row in 'modulo 141 +0 +5.4 +0' 'strided 36 +0 +21.2 +105' 'sequential 36 +0 +21.2 +0'; do
        expect "$CXX: the ${row%% *} tree's counts" 0 "^ +${row#* } .*:$(line_of "${row%% *}")\$" \
            env SIM_OPTIONS=--lines "$tmp/program" 256 "${row%% *}"
    done
}

prints_as_recorded() {
    with_real_headers build "$1.cu" && run >/dev/null && diff "$1.h100" "$tmp/out"
}

# check_agreement NAME... for programs in tests/sim/agreement.
check_agreement() {
    for name; do
        check "$CXX: $name.cu prints what an H100 did" prints_as_recorded "tests/sim/agreement/$name"
    done
}

# statements ok|refused: the rows of that sort in tests/sim/agreement/statements.
statements() {
    grep -v -e '^#' -e '^$' tests/sim/agreement/statements |
        if [ "$1" = ok ]; then grep '^ok|'; else grep -v '^ok|'; fi
}

# Makes a program of the rows on standard input. The n-th becomes a kernel on line 100 + n.
# Headers take most of the time to compile, so it has only those that some row needs.
as_program() {
    rows=$(sed 's/^[^|]*|//')
    uses() { printf '%s\n' "$rows" | grep -qE "$1"; }
    parameters='int i, size_t n, float f, double d' groups=''
    if uses 'std::'; then printf '#include <%s>\n' algorithm limits vector; fi
    if uses 'cub::|cuda::'; then printf '#include <%s>\n' cub/cub.cuh cuda/atomic cuda/cmath cuda/functional cuda/std/limits; fi
    if uses '\<(h|ph|h2|b)\>|half|bfloat'; then
        echo '#include <cuda_bf16.h>'
        parameters="$parameters, half h, half *ph, half2 h2, nv_bfloat16 b"
    fi
    if uses 'cg::|\<(block|tile)\>'; then
        printf '#include <cooperative_groups/%s.h>\n' reduce scan
        echo 'namespace cg = cooperative_groups;'
        groups='auto block = cg::this_thread_block(); auto tile = cg::tiled_partition<32>(block);'
    fi
    printf '%s\n' 'int main() {}' \
        'float on_host(float x) { return x; }' '__device__ float on_device(float x) { return x; }' \
        '__host__ __device__ float on_both(float x) { return x; }' \
        'struct Twice { float operator()(float x) { return 2 * x; } };' 'struct HostOnly {' 'float value; HostOnly(float x) : value(x) {} };' '#line 101'
    printf '%s\n' "$rows" | awk -v start="($parameters) { $groups " '{ print "__global__ void k" NR start $0 " }" }'
}

accepts_statements() { statements ok | as_program >"$tmp/ok.cu" && build "$tmp/ok.cu"; }

# refuses_statement ROW: the message has the row's words, and names the row's line.
refuses_statement() {
    printf '%s\n' "$1" | as_program >"$tmp/refused.cu"
    ! build "$tmp/refused.cu" 2>"$tmp/err" && cat "$tmp/err" &&
        grep 'error' "$tmp/err" | grep -qF -e "${1%%|*}" && grep -q 'refused.cu:101:' "$tmp/err" &&
        ! grep -E 'misspelt|not (been )?declared|undeclared' "$tmp/err"
}

# build_fast FILE [FLAG...] builds it as `make sim` does for --quick and --explain.
build_fast() (
    export SIM_FAST=1
    build "$@"
)

# try TEXT [FLAG...] builds and runs a program that is given as text.
try() {
    printf '%s\n' "$1" >"$tmp/try.cu"
    shift
    BUILD=$BUILD CXX=$CXX common/sim/run "$tmp/try.cu" "$@"
}

explain() { SIM_OPTIONS=--explain "$tmp/program" "$@"; }
finds_nothing() { explain "$@" 2>&1 | tee "$tmp/err" | grep 'found no lost input' && ! grep lost-input "$tmp/err"; }

# For tests/sim/lost.cu, once it is built.
check_ways() {
    check "$CXX$1: a right reduction loses nothing" finds_nothing 0 600
    while IFS='|' read -r way place elements; do
        line=$(grep -n "// $place\$" tests/sim/lost.cu | cut -d: -f1)
        expect "$CXX$1: $elements" 0 "lost.cu:$line: warning: lost-input: .*: $elements\$" explain "$way" 600
    done <<'ROWS'
1|launches|every odd element
2|launches|element 599
3|loads|elements 0 to 343
4|loads|elements 16 to 31 of every 32
5|stores|elements 32 to 63 of every 64
ROWS
}

is_right_quickly() {
    run --quick
    [ "$status" -eq 0 ] && ! grep -v '^simulator: --quick' "$tmp/err" && answer_is '=='
}
