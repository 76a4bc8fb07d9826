#!/bin/sh
# Right answers that are written differently pass, and tempting wrong ones fail, each for its reason.
. tests/lib.sh
. tests/exercises/lib.sh
enter_copy
nvcc=$NVCC NVCC=no-nvcc # until it is needed: it is slow

# judged NN "STAGE: name".
judged() {
    answer "$1" "$2" >"$(file_of "$1")" && BUILD=build common/sim/compile "$(file_of "$1")" answer.o -Icommon &&
        link_answer "$1" answer.o answer &&
        reaches "${2%%:*}" "$(sed -n '$s|^// says: ||p' "$(file_of "$1")")" ./answer --seed "$1"
}

for number in $(numbers); do
    if is core "$number"; then build "build/on-sim/ex$number-checker.o" build/sim/rewrite; else check_both_ends "$number"; fi
    answers "$number" >"$tmp/answers"
    if [ -s "$tmp/answers" ]; then
        check "exercise $number has several other right answers" test "$(grep -c "^$(best_stage "$number"): " "$tmp/answers")" -ge 3
    fi
    while read -r name; do
        check "exercise $number, $name" judged "$number" "$name"
    done <"$tmp/answers"
done

# A loop that would end, but only after minutes.
solution 01 | sed 's/^    if (threadIdx.x == 0)$/    for (volatile size_t i = 0; i < 20000; i++) {}\n&/' >"$(file_of 01)"
check 'a slow answer builds' build ex01-sim
check 'it is stopped by the limit on simulated work' reaches wrong '^STOPPED at ' ./ex01-sim

rm exercises/*/kernel.cu
echo 'void run(const struct job *job) {}' >"$(file_of 01)"
expect 'a missing extern "C" is named' 2 'does not define: extern "C" void run' build ex01
{ solution 01 && echo 'int main() { return 0; }'; } >"$(file_of 01)"
expect 'a leftover main is named' 2 'has a main function of its own' build ex01

NVCC=$nvcc
if have "$NVCC"; then
    { solution 01 && printf '#ifdef __NVCC__\n#error only for nvcc\n#endif\n'; } >"$(file_of 01)"
    expect 'with no GPU, nvcc must still accept an answer' 2 '^error: nvcc refuses' build ex01
    expect 'make progress agrees' 0 '^ex01  does not compile' build progress
    expect 'an nvcc that does not work decides nothing' 0 'false does not work here' build ex01 NVCC=false
    arch=sm_90
    solution 01 | as_on_windows >"$(file_of 01)"
    # shellcheck disable=SC2046 # a list of targets
    check 'nvcc compiles every starting file and solution, and a file with a BOM and CRLF' \
        build -j2 WERROR=1 $(numbers | sed 's|.*|build/on-gpu/ex&.o build/on-gpu/sol&.o|') ex01 ex03
    check "the GPU's program gives the simulator's verdict first" fails_as_declared 03
else
    skip 'nvcc compiles every starting file and solution' 'no nvcc'
fi
