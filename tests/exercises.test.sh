#!/bin/sh
# Every exercise has its pages. Each core exercise's solution passes, and its starting file fails.
# exercises.full.sh has the others, and exercises-commands.full.sh has what a learner types.
. tests/lib.sh
. tests/exercises/lib.sh
flags=$BUILD/host

is_complete() {
    dir=$(echo exercises/"$1"-*)
    title=$(sed -n "1s/^# Exercise $1: //p" "$dir/README.md")
    hints=$(grep -c '^## ' "$dir/hints.md")
    [ -n "$title" ] && [ "$hints" -ge 2 ] && [ "$hints" -le 3 ] &&
        grep -Fx "# Solution $1: $title" "solutions/${dir#*/}/README.md" &&
        { is core "$1" && kind=Core || kind='After|Optional'; } && grep -E "^($kind)" "$dir/README.md"
}

# The learner's kernel.cu is left alone: start.cu is linked with the checker here.
build_both() {
    make -s BUILD="$BUILD" "$BUILD/on-sim/sol$1" &&
        BUILD=$BUILD common/sim/compile exercises/"$1"-*/start.cu "$tmp/start.o" -Icommon &&
        ${CXX:-c++} "$BUILD/on-sim/ex$1-checker.o" "$tmp/start.o" -lm -pthread -o "$tmp/start$1"
}

check 'the flags build' make -s BUILD="$BUILD" exercise-flags
for number in $(numbers); do
    check "exercise $number has its pages" is_complete "$number"
    is core "$number" || continue
    check "starting file and solution $number build" build_both "$number"
    check "solution $number passes" reaches pass 'with no fault' "$BUILD/on-sim/sol$number"
    check "starting file $number fails for its declared reason" fails_as_declared "$number" "$tmp/start$number"
done
