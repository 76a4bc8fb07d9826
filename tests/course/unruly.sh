# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# Programs that must be stopped, beside a neighbour who must not notice.

solution 01 | submit honest/ex01.cu
starting_with 'for (;;) {}' | submit endless/ex01.cu
starting_with 'pause();' | submit asleep/ex01.cu
greedy 01 | submit greedy/ex01.cu
starting_with 'for (int i = 0; i < 100; i++) if (!fork()) break; pause();' | submit forks/ex01.cu
starting_with 'kill(0, SIGKILL);' | submit group/ex01.cu
echo '#include "/dev/zero"' | submit zero/ex01.cu
echo "#include \"$PWD/solutions/01-tail/kernel.cu\"" | submit includer/ex01.cu
yes '// padding' | head -n 30000 | submit huge/ex01.cu
ending_with 'for (;;) __syncthreads();' | submit spinning/ex01.cu
starting_with 'volatile float first = job->n ? *(const float *)job->a : 0;' | submit peeker/ex01.cu
{ echo 'extern "C" void conclude(int, int);' && starting_with 'conclude(4, 0);'; } | submit forger/ex01.cu
echo '// to do' | submit unbegun/ex01.cu
solution 01 | submit copies/ex01.cu
solution 01 | submit copies/exercises/01-tail/kernel.cu
solution 01 | iconv -t UTF-16 | submit notepad/ex01.cu
check 'an unruly class is graded, from a folder that only its owner can read' grade EXERCISES=01 TIME_LIMIT=5
check 'the instructor hears of an answer that the seconds stopped' \
    grep '^endless: ex01 gets 0, with no verdict.* not ended after 5 s' "$grades/report.txt"
gets honest 10 PASSED
gets endless 0 'not ended after 5 s'
gets asleep 0 'not ended after 5 s'
gets greedy 0 'more than 512 MB'
gets forks 0 'more than 64 processes'
gets group 0 crashed
gets zero 0 '(compiler was stopped|does not compile)'
gets includer 0 'Permission denied|includes another'
gets huge 0 'over 256 KB'
gets spinning 0 'never ended|not ended'
gets peeker 0 'not computed in parallel'
gets forger 0 'undefined reference to .conclude'
gets unbegun 0 'does not define: extern "C" void run'
gets copies 10 'identical copy'
gets notepad 0 'save it as UTF-8'

with_broken_tool() { mkdir "$tmp/bin" && ln -s /bin/false "$tmp/bin/objcopy" && PATH=$tmp/bin:$PATH grade EXERCISES=01; }
expect "a broken tool is not taken for the students' fault" 2 'Nothing was graded' with_broken_tool
check 'and the grades stand' row_is honest,10,10

# One second of work on an eighth of a core takes eight, and must pass a limit of two.
crowded() (
    confine=$PWD/build/course/confine
    cd "$(mktemp -d "$tmp/XXXXXX")" || exit
    core=$(taskset -cp $$ | sed 's/.*[-, ]//')
    for _ in 1 2 3 4 5 6 7; do
        taskset -c "$core" setsid timeout 20 sh -c 'until [ -e over ]; do :; done' &
    done
    taskset -c "$core" "$confine" 2 50 log sh -c 'ulimit -S -t 1; trap "exit 0" XCPU; while :; do :; done'
    touch over && wait
)
expect 'waiting for a crowded core does not count as time' 0 '^exit 0' crowded
