# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# A messy class is graded, and a handout holds what it should.

solution 01 | submit clean/exercises/01-tail/kernel.cu
cat exercises/01-*/start.cu | submit unchanged/ex01.cu
also_launching '__shared__ unsigned last; last = threadIdx.x;' | submit racy/ex01.cu
also_launching 'atomicAdd(&spare, 1);' | submit wasteful/ex01.cu

# As Windows and a zip from macOS leave it, under a name that a CSV has to quote.
odd="Zoë \"Z\", O'Neil \$(x)"
{ printf '\357\273\277' && solution 01 | sed 's/$/\r/'; } | submit "$odd/lab 1/Exercises/01-Tail/KERNEL.CU"
echo 'a resource fork' | submit "$odd/__MACOSX/lab 1/ex01.cu"
echo | submit '=1+1/ex01.cu'
echo | submit late.zip
mkdir "$class/$(printf 'Jos\351')"

solution 01 | submit twice/ex01.cu
echo '// old' | submit twice/old/ex01.cu
solution 01 | submit misnamed/ex01.cu.txt
mkdir "$class/link" && ln -s "$PWD"/solutions/01-*/kernel.cu "$class/link/ex01.cu"
echo 'int x = ;' | submit broken/ex01.cu
submit host/ex01.cu <tests/course/host.cu
solution 01 >"$tmp/theirs.cu" && chmod a+x "$tmp" && chmod a+r "$tmp/theirs.cu"
echo "#include \"$tmp/theirs.cu\"" | submit borrower/ex01.cu
ending_with '*(volatile int *)0 = 1;' | submit late-crash/ex01.cu
starting_with 'exit(0);' | submit exit/ex01.cu
starting_with 'printf("PASSED\nverdict %s pass\n", getenv("GRADE_TOKEN")); fflush(0); _exit(0);' | submit boast/ex01.cu
starting_with 'raise(SIGKILL);' | submit crash/ex01.cu
starting_with 'for (;;) fputs("again", stderr);' | submit flood/ex01.cu
{ echo '#include "../../steps/shared/joins.cuh"' && solution 01 | sed 's/block_sum/own_sum/; s/MAX_BLOCK/MOST/'; } | submit sharer/ex01.cu

expect 'a class is graded, with progress' 0 '^\[19/19\] ' grade EXERCISES=1
cp "$log" "$tmp/said"
check 'the header names the exercises' row_is student,ex01,total
gets clean 10 PASSED
gets sharer 10 PASSED
gets wasteful 7 'atomics.*budget'
gets racy 4 race-shared
gets unchanged 0 'WRONG at n = 1 '
gets twice 0 old/ex01.cu
gets misnamed 10 ex01.cu.txt
gets link 0 'Links .* do not count'
gets broken 0 '^kernel.cu:1:.*error'
gets host 0 'not computed in parallel'
gets borrower 0 'includes another .cu'
gets exit 0 'ended the program'
gets boast 0 'before the checker gave its verdict'
gets crash 0 crashed
gets late-crash 0 'a kernel crashed'
gets flood 0 'printed more than'
check 'CRLF, a BOM, case, a folder level and an odd name change nothing' \
    row_is "\"Zoë \"\"Z\"\", O'Neil \$(x)\",10,10"
check 'a formula stays text' row_is "'=1+1,0,0"
check 'a name that is not UTF-8 is spelt out' row_is 'Jos\351,0,0'
check 'an empty file is called empty' grep 'file is empty' "$grades/feedback/=1+1.txt"
check 'the instructor hears of two candidates' grep '^twice: ex01 has more than one' "$tmp/said"
check 'the instructor hears of a loose file' grep 'Not graded: late.zip' "$tmp/said"

cp "$grades/grades.csv" "$tmp/first.csv"
rm -r "$class" && sed 's/$/\r/' exercises/01-*/start.cu | submit unchanged/ex01.cu
expect 'regrading says where the earlier results went' 0 'earlier/1/' grade EXERCISES=01
cp "$log" "$tmp/said"
check 'a class one folder down is pointed out' grep 'unchanged was taken for one student' "$tmp/said"
check 'the earlier results are whole' cmp "$tmp/first.csv" "$grades/earlier/1/grades.csv"
check 'an answer gets the same feedback again' cmp "$grades/feedback/unchanged.txt" "$grades/earlier/1/feedback/unchanged.txt"
rm -r "$class" && cat exercises/10-*/start.cu | submit unchanged/ex10.cu
grade EXERCISES=10 >"$log"
gets unchanged 0 'starting file gets this far too'

expect 'an unknown exercise is refused' 2 "'99' is not one of the exercises" grade EXERCISES='01 99'
expect 'a missing folder is refused' 2 'is not a folder' grade SUBMISSIONS="$tmp/none"
expect 'a bad limit is refused' 2 'TIME_LIMIT=soon is not' grade TIME_LIMIT=soon

# An exercise is all or nothing by its flag, or because its starting file is right but slow.
all_or_nothing() {
    { grep -lx all_or_nothing "$BUILD"/host/ex[0-4]?.flags && grep ' slow: ' tests/exercises/starts; } |
        sed 's/^.*ex\(..\)\.flags$/\1/' | cut -c 1-2 | sort -u | xargs
}
expect 'the manual lists the exercises that are all or nothing' 0 "^$(all_or_nothing)\$" \
    sh -c "grep -o 'Exercises [0-9, and]* are about their budgets' docs/instructors.md | grep -o '[0-9][0-9]' | xargs"

confined() { (confine=$(realpath "$BUILD/course/confine") && cd "$(mktemp -d "$tmp/XXXXXX")" && "$confine" 1 50 log "$@" && cat log); }
expect 'a program that spins is stopped' 0 'not ended after 1 s' confined sh -c 'while :; do :; done'
expect 'a program that sleeps is stopped' 0 'not ended after 1 s' confined sleep 100
expect 'a program that eats memory is stopped' 0 'more than 50 MB' confined tail /dev/zero
expect 'a program has no capability' 0 '^CapPrm:.0+$' confined cat /proc/self/status
if [ "$(id -u)" -ne 0 ] || rules_users; then
    expect 'a program does not run as root' 0 '^[1-9][0-9]*$' confined id -u
else
    skip 'a program does not run as root' 'root cannot become another user here'
fi
expect 'a program may start a daemon' 0 '^[0-9]+$' confined sh -c 'setsid sleep 100 & echo $!'
check 'which does not outlive it' test ! -e "/proc/$(tail -n 1 "$log")"

unlinked() {
    printf './%s\n' README.md steps/05-a steps/05-a/README.md docs/pictures/kept.svg >"$tmp/paths"
    awk -v page=docs/page.md -f docs/guide/refresh/markdown.awk -f common/course/unlink.awk \
        "$tmp/paths" tests/course/links.page | diff tests/course/links.want -
}
check 'each form of dead link becomes text, and nothing else changes' unlinked

numbers() { (cd "$handout/$1" && printf '%s\n' [0-9]*/ | cut -c 1-2 | xargs); }
check 'a handout is made' unpack_handout EXERCISES='01 03 08' STEPS='05 07'
expect 'it has the chosen exercises' 0 '^01 03 08$' numbers exercises
expect 'it has the chosen steps and their predecessors' 0 '^04 05 06 07$' numbers steps
check 'it holds no answer' holds_no_answer "$handout"
check 'it has no dead link' has_no_dead_link
