#!/bin/sh
# No small mistake in a solution passes, and no file of the handout earns marks as it stands.
. tests/lib.sh
. tests/exercises/lib.sh
NVCC=no-nvcc # exercises.full.sh compiles the same files with it

mkdir "$tmp/objects"
steps=$({ printf '%s\n' step00 step00-race step29 step29-baseline step29-graph step29-endings step29-norms && programs; } | sed "s|.*|$BUILD/on-sim/&.o|")
# shellcheck disable=SC2086 # a list of files
make -s BUILD="$BUILD" $steps && cp $steps "$tmp/objects"
enter_copy steps
mv "$tmp/objects" .

only_harmless_pass() {
    build check-exercise EX="$1" >"$tmp/said" && grep -E 'caught [0-9]+ of ([6-9]|[0-9]{2,}) ' "$tmp/said" &&
        sed -n "s/.*: passes with: /$1: /p" "$tmp/said" | sort >"$tmp/passed" &&
        grep "^$1: " tests/exercises/harmless | sort | diff - "$tmp/passed"
}
for number in $(numbers); do
    check "each harmful mistake in solution $number is caught" only_harmless_pass "$number"
done

for file in exercises/*/start.cu; do
    BUILD=build common/sim/compile "$file" "objects/$(echo "$file" | tr / -).o" -Icommon
done >"$tmp/compiled" 2>&1

# A file with no `run` does not link. One that does must stop at a stage that earns no marks: a wrong
# answer, or right but too slow where the exercise's own start.cu is that too.
earns_nothing() {
    case $(grep "^$1 " tests/exercises/starts) in *' slow: '*) allowed='void|wrong|slow' ;; *) allowed='void|wrong' ;; esac
    tried=0
    for object in $answers; do
        link_answer "$1" "$object" program || return
        GRADE_TOKEN=t ./program 2>&1 | tail -n 1 | grep -Eqx "verdict t ($allowed)" || ! echo "$object earns marks" || return
        tried=$((tried + 1))
    done
    [ $tried -ge "$(numbers | wc -l)" ]
}
answers=$(nm -A objects/*.o | sed -n 's/:.* T run$//p')
check 'every starting file and step compiles' test "$(echo objects/*.o | wc -w)" -eq "$(echo exercises/*/start.cu steps/*/*.cu | wc -w)"
for number in $(numbers); do
    check "no starting file or step earns marks for exercise $number" earns_nothing "$number"
done

# An instructor's own exercise.
mkdir exercises/50-mine solutions/50-mine
sed 's/\.core = true/.core = false, .optional=1/' exercises/03-*/exercise.c >exercises/50-mine/exercise.c
solution 03 >solutions/50-mine/kernel.cu
cp exercises/03-*/start.cu exercises/50-mine/
answer 03 'pass: one barrier, at the top of the loop' >solutions/50-mine/right-top.cu
expect 'make check-exercise tries other right answers' 0 'right-top.cu passes, as it should' build check-exercise EX=50
expect 'flags are read as C reads them' 0 '^optional$' xargs -a build/host/ex50.flags
solution 03 >exercises/50-mine/start.cu
mv solutions/50-mine/kernel.cu solutions/50-mine/wrong-not.cu
expect 'it fails if start.cu passes' 2 'FAILED: exercises/50-mine/start.cu passes' build check-exercise EX=50
