# shellcheck shell=sh disable=SC2034,SC2154 # course.full.sh sources this
# Gradescope, in its documented layout. The packages that setup.sh asks for are here already.

autograder=$tmp/autograder
class=$autograder/submission
set_up() {
    mkdir -p "$autograder/source" "$autograder/results" "$tmp/apt" && ln -s /bin/true "$tmp/apt/apt-get" &&
        make -s gradescope EXERCISES=core TIME_LIMIT=10 && unzip -q build/gradescope.zip -d "$autograder/source" &&
        holds_no_answer "$autograder/source" && cp -p "$autograder/source/run_autograder" "$autograder/" &&
        AUTOGRADER=$autograder PATH=$tmp/apt:$PATH bash "$autograder/source/setup.sh"
}
autograde() { (cd "$autograder" && AUTOGRADER=$autograder ./run_autograder); }
# 768 MB, and the 300 s that half a CPU gives in ten minutes.
autograde_within_limits() (
    cd "$autograder" && rm results/results.json && chmod -R a+rwX . &&
        AUTOGRADER=$autograder TMPDIR=$autograder source/build/course/confine 300 768 "$tmp/stdout" ./run_autograder
)
scores() { result '.tests | map("\(.number):\(.score)/\(.max_score)") | join(" ")'; }
result() { jq -cr "$1" "$autograder/results/results.json"; }

if have zip && have unzip && have jq; then
    solution 01 | submit ex01.cu
    printf '#error <b>"bold"</b> \\n \\u00e9\t\033[31m caf\303\251 caf\351 \364\220\200\200\n' | submit ex03.cu
    also_launching '__shared__ unsigned last; last = threadIdx.x;' 08 | submit ex08.cu
    check 'the zip holds no answer, and sets itself up' set_up
    check 'the autograder runs' autograde
    expect 'it scores each exercise' 0 '^01:10/10 02:0/10 03:0/10 04:0/10 06:0/10 07:0/10 08:4/10 10:0/10$' scores
    expect 'and says which passed' 0 '^passed( failed){7}$' result '.tests | map(.status) | join(" ")'
    expect "the compiler's output stays as it was" 0 '<b>"bold"</b> \\n \\u00e9.*café' result '.tests[2].output'
    expect 'and is shown as text' 0 '^text$' result .test_output_format
    check 'the JSON is UTF-8' iconv -f UTF-8 -t UTF-16 "$autograder/results/results.json"
    for number in 04 06 07 10; do solution $number | submit "ex$number.cu"; done
    greedy 02 | submit ex02.cu
    starting_with 'for (;;) {}' 03 | submit ex03.cu
    expect "greedy and endless answers stay within the service's limits" 0 '^exit 0$' autograde_within_limits
    expect 'and the rest are scored' 0 '^01:10/10 02:0/10 03:0/10 04:10/10 06:10/10 07:10/10 08:4/10 10:10/10$' scores
    expect 'an answer with no verdict is pointed out' 0 'exercise 03 did not finish' result .output
    rm "$autograder/source/build/course/confine"
    autograde >"$log" 2>&1
    expect 'a broken autograder still leaves results' 0 'did not finish' result .output
else
    skip 'Gradescope' 'it takes zip, unzip and jq'
fi
