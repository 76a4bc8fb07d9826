#!/bin/sh
# The exercises on a GPU: each solution, and another right answer, passes there too and is timed.
. tests/lib.sh
if [ -z "${GPU:-}" ]; then
    skip 'the exercises on a GPU' 'no GPU'
    exit 0
fi
. tests/exercises/lib.sh
enter_copy
arch=$GPU

# Exercises 03 and 20 keep their starting files. The answers are only checked, which is quicker.
others=
for number in $(numbers | grep -vx -e 03 -e 20); do
    name=$(answers "$number" | grep -m 1 '^pass: ') || continue
    answer "$number" "$name" >"$(file_of "$number")"
    others="$others ex$number"
done
solutions=$(numbers | sed 's/^/sol/')
# shellcheck disable=SC2086 # lists of targets
check 'they build' build -j"$(nproc)" $solutions $others ex03 ex20

# Several at once, but for the one that is judged by its speed.
# shellcheck disable=SC2016,SC2086
{
    printf '%s\n' $solutions | grep -vx sol20
    printf '%s --check\n' $others
} | GRADE_TOKEN=ours xargs -L 1 -P 4 sh -c './"$0" "$@" >"$0.log" 2>&1'

# shows PROGRAM PATTERN
shows() { cat "$1.log" && [ "$(tail -n 1 "$1.log")" = 'verdict ours pass' ] && grep -Eq "$2" "$1.log"; }
for program in $(echo "$solutions" | grep -vx sol20); do
    check "$program passes, and is timed" shows "$program" '[0-9]% +[0-9]+ +[0-9]+%$'
done
for program in $others; do
    check "another answer to $program passes" shows "$program" '^Right in all .* kinds of data'
done

check "a race gets the simulator's verdict" fails_as_declared 03
check 'starting file 20 is too slow' reaches slow '^TOO SLOW: ' ./ex20

# The share of the floor depends on the card, so the verdict must agree with the share that it prints.
is_judged_by_its_share() {
    GRADE_TOKEN=ours ./sol20 >"$tmp/printed" 2>&1
    cat "$tmp/printed"
    awk '/% of the read floor at / { said = $1; share = $3 + 0 } { last = $0 }
        END { exit !(said == "FAST" && share >= 90 && last == "verdict ours pass" ||
            said == "TOO" && share > 0 && share <= 90 && last == "verdict ours slow") }' "$tmp/printed"
}
check "solution 20's verdict agrees with its share of the floor" is_judged_by_its_share
grep 'of the read floor at' "$tmp/printed" | sed 's/^/     /'
