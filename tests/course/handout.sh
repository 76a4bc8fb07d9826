# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# The handout builds by itself, and gives nothing away.

check 'the whole handout is made' unpack_handout
check 'it holds no answer' holds_no_answer "$handout"
check 'it has no dead link' has_no_dead_link

student() { make -s -C "$handout" ARCH= "$@"; }
runs() { student -j 2 "$1" && (cd "$handout" && "./$1"); }
expect 'its program to take away runs' 0 2500 student sim FILE=examples/dot.cu ARGS=2500

# Nothing is compiled here, but a header that is missing is an error.
has_its_headers() { (cd "$handout" && c++ -x c++ -MM -Icommon -Icommon/sim/include steps/*/*.cu* >/dev/null); }
check 'each step in it has its headers' has_its_headers
code_of() { (cd "$handout" && echo steps/19-*/* steps/20-*/[kl]*.cu steps/21-*/* steps/shared/su*); }
expect 'the code that solves exercises 15 and 16 is left out' 0 \
    '^steps/19-softmax/README.md steps/20-rms-norm/kernel.cu steps/21-long-softmax/README.md steps/shared/su\*$' code_of
expect 'and so are its listings' 1 ':0$' grep -cH __global__ "$handout"/steps/19-*/README.md
check 'it has the peers that make check times on a GPU' student -n BUILD="$tmp/none" ARCH=sm_80 PEERS=cub \
    "$tmp/none/on-gpu/common/peers/cub.o" "$tmp/none/on-gpu/common/check/gpu/backend.o"
check 'the front page says why' grep '19-softmax. is left out, since it would give away exercise 16' "$handout/README.md"

# Each step is handed out alone, since one that is there by chance would hide what another lacks.
compares_as_here() {
    for number in $(programs | cut -c 5-6 | uniq); do
        unpack_handout STEPS="$number" EXERCISES=01 || return
        diffs=$(programs | grep -v -e -mine | sed -n "s/^step$number/diff$number/p")
        # shellcheck disable=SC2086 # one word per target
        make -sn $diffs >"$tmp/diffs" && [ -s "$tmp/diffs" ] && student -n $diffs | cmp - "$tmp/diffs" || ! echo "step $number has lost a rival" || return
    done
}
check 'a step keeps what it is compared with' compares_as_here
check 'a step of part three is handed out' unpack_handout STEPS=21 EXERCISES=22
expect 'and runs by itself' 0 '^Right at' sh -c "cd '$handout' && make -s -j 2 step21-sim && ./step21-sim --check --rows 2 --cols 40001"

# A page that shows answers in each way that docs/writing.md allows.
fold() { printf '\n<details>\n<summary>Answer</summary>\n\n%s\n\n</details>\n' "$1"; }
generated() { printf '\n<!-- %s -->\n\n~~~\n%s\n~~~\n\n<!-- end -->\n' "$1" "$2"; }
{
    echo '# New'
    generated 'listing solutions/01-tail/kernel.cu' secret
    generated 'listing steps/07-single-pass/kernel.cu' 'open: a step'
    generated 'run ./sol01-sim' secret
    generated 'diff exercises/01-tail/start.cu tests/exercises/01/other.cu' secret
    fold 'open: a question of the chapter'
    fold 'The secret is [here](../solutions/01-tail/kernel.cu).'
    echo 'open: the end'
} >docs/new.md
echo docs/new.md >>docs/guide/order
fold secret >>exercises/08-shuffle-minimum/README.md

knows_its_targets() {
    student help | grep '^make exNN' || return
    for target in $(student help | awk '$1 == "make" { print $2 }' | sed 's/^exNN/ex08/; s/NN/07/'); do
        student -pq FORCE | grep -q "^$target:" || ! echo "no rule for $target" || return
    done
    ! student help | grep -E '^make (sol|grade|handout|test|guide|bench|plots|mpi|torch)'
}
strays='docs/midterm.md steps/07-single-pass/try.cu common/marks.csv common/harness/marks.csv steps/shared/answers.cuh'
for file in $strays; do echo stray >"$file"; done
check 'a part of it is made' unpack_handout EXERCISES=08 STEPS=07 GUIDE=
cp "$log" "$tmp/said"
is_left_out() { grep -x "    $1" "$tmp/said" && test -d "$handout/${1%/*}" -a ! -e "$handout/$1"; }
for file in $strays; do check "it names $file, and leaves it out" is_left_out "$file" && rm "$file"; done
if have pandoc && have chromium && have pdftotext; then
    check 'it has the guide, with the chosen step' grep -i 'href="steps-07-single-pass.html"' "$handout/guide/index.html"
    check 'and no other' test ! -e "$handout/guide/steps-08-vector-loads.html"
    pdftotext "$handout/guide/guide.pdf" "$tmp/guide.txt"
    check 'and its PDF' grep 'Exercise 08' "$tmp/guide.txt"
    expect 'the guide has lost the answers too' 1 ':0$' grep -cH 'secret' "$tmp/guide.txt" "$handout"/guide/exercises-08*.html
    check 'and it holds no answer' holds_no_answer "$handout"
else
    skip "the handout's guide" 'it takes pandoc, chromium and poppler-utils'
fi
shown() { grep -hE 'secret|open:|<!--' "$handout/docs/new.md" "$handout"/exercises/*/README.md | xargs; }
expect 'a page loses its answers, and nothing else' 0 '^open: a step open: a question of the chapter open: the end$' shown
expect 'its step runs, beside the one before' 0 step06 runs step07
expect 'its exercise starts out wrong' 1 WRONG runs ex08
solution 08 >"$(echo "$handout"/exercises/08-*)/kernel.cu"
expect 'and can be passed' 0 '1 of 1 passed' student progress
check 'its help lists only what it can do' knows_its_targets
expect 'its front page starts with what it holds' 0 'make step07 && ./step07' cat "$handout/README.md"
