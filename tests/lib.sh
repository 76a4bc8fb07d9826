# shellcheck shell=sh
# What every test script starts with. Each check prints one line, which tests/run counts.
#
#   check NAME COMMAND...                   passes if COMMAND succeeds
#   expect NAME STATUS PATTERN COMMAND...   passes if COMMAND exits with STATUS and prints a line
#                                           that matches the extended regular expression PATTERN
#   skip NAME WHY
#   have PROGRAM
#   with_real_headers COMMAND...            runs it without the empty header that tests/run sets up
#   programs                                the programs that use the harness: step03, step03-strided, ...
#   build_changed COMMAND...                builds the kernel that COMMAND prints, as $changed
#
# $tmp is a folder that goes when the script ends. $log holds what the last COMMAND printed.

set -u
BUILD=${BUILD:-build} NVCC=${NVCC:-nvcc} GPU=${GPU:-}
tmp=$(mktemp -d)
log=$tmp/log
trap 'rm -rf "$tmp"' EXIT

pass() { printf 'ok   %s\n' "$1"; }
have() { command -v "$1" >/dev/null 2>&1; }
with_real_headers() (CPLUS_INCLUDE_PATH=$(echo "${CPLUS_INCLUDE_PATH:-}" | cut -s -d : -f 2-) && "$@")

# With ONLY_SKIP set, as in CI, to skip for any other reason is to fail.
skip() {
    if [ "$2" = "${ONLY_SKIP:-$2}" ]; then printf 'skip'; else printf 'FAIL'; fi
    printf ' %s: %s\n' "$1" "$2"
}

fail() {
    printf 'FAIL %s: %s\n' "$1" "$2"
    tail -n 30 "$log" | sed 's/^/     | /'
}

check() {
    check_name=$1
    shift
    if "$@" >"$log" 2>&1; then pass "$check_name"; else fail "$check_name" "exit status $?"; fi
}

expect() {
    check_name=$1 check_status=$2 check_pattern=$3
    shift 3
    "$@" >"$log" 2>&1
    check_got=$?
    if [ "$check_got" -ne "$check_status" ]; then
        fail "$check_name" "exit status $check_got, not $check_status"
    elif ! grep -Eq -e "$check_pattern" "$log"; then
        fail "$check_name" "no line matches '$check_pattern'"
    else
        pass "$check_name"
    fi
}

programs() {
    for folder in $(common/make/folders steps); do printf '%s\n' "$folder"/*.cu; done |
        sed -E '/^steps.(00|29)-/d; s|steps/(..)[^/]*/(.*)\.cu|step\1-\2|; s/-kernel//'
}

# As STEP_SOURCES, these build each step without the files that it is timed against.
kernels() { common/make/folders steps | sed '/^steps.00-/d; /^steps.29-/d; s|$|/kernel.cu|' | xargs; }

# make_changed KERNEL builds it as $changed, with the harness and the simulator that are in $BUILD.
changed=$tmp/on-sim/step99
make_changed() { make BUILD="$BUILD" ON_SIM="$tmp/on-sim" STEP_SOURCES="$1" "$changed"; }

build_changed() {
    find "$PWD/steps" -mindepth 1 -maxdepth 1 ! -name '[0-9]*' -exec ln -sf -t "$tmp" {} + # the shared headers
    mkdir -p "$tmp/99-changed" && "$@" >"$tmp/99-changed/kernel.cu" && make_changed "$tmp/99-changed/kernel.cu"
}
