#!/bin/sh
# What a learner types, and what the checker says.
. tests/lib.sh
. tests/exercises/lib.sh
NVCC=no-nvcc # exercises.full.sh has the checks that take nvcc
enter_copy

check 'some starting files and a solution build' build -j2 ex01 ex02 ex03 ex06 sol01 sol03

mine=$(file_of 03)
says() {
    name=$1 pattern=$2
    shift 2
    expect "$name" 0 "$pattern" build "$@"
}
repeats() { ! "$@" >"$tmp/first" && sed -n 's/^To repeat it: //p' "$tmp/first" | sh | diff "$tmp/first" -; }
leads_with() { "$2" 2>&1 | head -n 1 | grep -E "$1"; }
passes() { build "ex$1" && "./ex$1"; }
only_csv() { ./sol03 --csv >"$tmp/csv" && [ "$(cut -d, -f1 "$tmp/csv" | xargs)" = 'name yours' ]; }

check 'a fault leads with its line' leads_with "^$mine:[0-9]+: error: " ./ex03
check 'a wrong answer leads with its size, got and want' leads_with '^WRONG at n = 1 .*got .*want' ./ex01
answer 04 'slow: the strided tree, for any block size' >"$(file_of 04)" && build ex04 >/dev/null
check 'a budget leads with the count and the limit' leads_with 'conflicts [0-9,]+ \(budget: 0\)' ./ex04
check 'the command repeats a failure, seed and all' repeats ./ex01 --seed 7 --block 64
check 'the seed does not change a full check' test "$(./ex01 --seed 7)" = "$(./ex01)"
expect "a fault's command keeps the order of blocks" 1 'repeat it: ./ex06 --n 0 --reverse' ./ex06 --n 0 --reverse
expect 'an unwritten answer is explained' 1 'Is all of .out. written' passes 09
expect '--lines shows where the conflicts are' 1 ' [1-9][0-9]{3} .*kernel.cu:[0-9]+$' ./ex04 --lines
expect 'one size is no verdict' 0 '^verdict t slow$' env GRADE_TOKEN=t ./sol03 --n 100
check '--csv prints nothing else on standard output' only_csv
./ex02 --n 3 --block 3 --trace "$tmp/trace" >/dev/null 2>&1
check 'a wrong answer can be traced' grep -q slots "$tmp/trace"

says 'next starts with the first exercise' '^# Exercise 01' next
solution 01 >"$(file_of 01)"
solution 02 | as_on_windows >"$(file_of 02)"
check 'a file with a BOM and CRLF passes' passes 02
solution 04 >"$(file_of 04)"
solution 20 >"$(file_of 20)"
answer 07 'slow: a chunk for each thread' >"$(file_of 07)"
echo 'oops' >>"$(file_of 08)"
echo '// not yet' >>"$(file_of 09)"
answer 10 'faulty: no fence before the ticket' >"$(file_of 10)"
solution 03 >"$mine"
touch -t 200101010000 "$mine"
check 'an older file put in its place is built' passes 03

build progress >"$tmp/progress"
for row in '01  passed +core +Repair' '05  not started' '07  outside its budget' '08  does not compile' \
    '09  wrong answer' '10  has a fault' '20  right; needs a GPU +optional'; do
    check "progress shows ex${row%% +*}" grep -E "^ex$row" "$tmp/progress"
done
check 'progress counts' grep -x "4 of $(numbers | wc -l) passed." "$tmp/progress"
says 'next takes the core exercises first' '^# Exercise 06' next

hints_are() { [ "$(build hint EX="$1" | grep -c '^## ')" -eq "$2" ]; }
check 'the first hint comes alone' hints_are 03 1
check 'EX=3 gives the second too' hints_are 3 2
check 'EX=ex03 gives the third too' hints_are ex03 3
for typed in 'EX3 ' ./ex03 03-barriers exercises/03-barriers/ "$mine"; do
    says "EX=$typed is exercise 03" 'solution is in solutions/03-' hint EX="$typed"
done
check 'EX=08 is not octal, and has its own count' hints_are 08 1
for typed in 49 '1 3' 1,3 step03 '*'; do
    expect "EX=$typed is refused" 2 'There is no exercise' build reset EX="$typed"
done
expect 'reset must be told which' 2 'make reset EX=03' build reset

# waits_for COUNT PATTERN: until watch has printed it that often.
waits_for() {
    for _ in $(seq 600); do
        [ "$(grep -c "$2" "$tmp/watched")" -lt "$1" ] || return 0
        sleep 0.1
    done
    ! cat "$tmp/watched"
}
: >"$tmp/watched"
timeout 300 make -s ARCH= watch EX=6 >>"$tmp/watched" 2>&1 & # timeout passes a signal on to them all
watcher=$!
check 'watch checks at once' waits_for 1 'error: race-shared'
solution 06 >"$tmp/saved" && mv "$tmp/saved" "$(file_of 06)"
check 'watch checks again after a save' waits_for 1 '^PASSED'
kill $watcher
wait $watcher 2>/dev/null

cp "$mine" "$tmp/first"
says 'reset says where the work is' "kept as $mine.1" reset EX=03
check 'reset brings back the starting file' cmp "$mine" "${mine%/*}/start.cu"
echo '// a second try' >>"$mine"
cp "$mine" "$tmp/second"
build reset EX=3 >/dev/null
build reset EX=3 >/dev/null
kept_both() { cmp "$mine.1" "$tmp/first" && cmp "$mine.2" "$tmp/second" && [ ! -e "$mine.3" ]; }
check 'each reset of an edited file keeps a copy of its own' kept_both

echo 'this does not compile' >>"$mine"
cp "$mine" ex03.cu
touch "${mine%/*}/start.cu"
expect 'a compiler error names the file and line' 2 "^$mine:[0-9]+:.*error" build ex03
check 'the programs are there to be cleaned' test -x ex01 -a -x sol01
build -B "$mine" clean >/dev/null
check 'no target touches an edit, or a copy named ex03.cu' cmp "$mine" ex03.cu
check 'clean removes the programs' test ! -e ex01 -a ! -e sol01

rm -rf exercises/[01]* exercises/2*/kernel.cu
says 'next leaves an optional exercise until last' '^# Exercise 21' next
