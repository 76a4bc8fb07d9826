# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# An instructor's own exercise and rubric, as docs/instructors.md describes them.

mkdir exercises/50-mine && cp exercises/08-*/start.cu exercises/08-*/hints.md exercises/50-mine/
cp tests/course/new-exercise.c exercises/50-mine/exercise.c
echo '# Exercise 50: Mine' >exercises/50-mine/README.md
solution 08 | submit right/exercises/50-mine/kernel.cu
also_launching 'atomicAdd(&spare, 1);' 08 | submit wasteful/ex50.cu

cp common/course/rubric "$tmp/rubric"
sed 's/^slow  *7/slow 7,5/' "$tmp/rubric" >common/course/rubric
expect 'marks that are no number are refused' 2 "needs a line for 'slow'" grade EXERCISES=50

# refused NAME SED-SCRIPT PATTERN
refused() {
    sed "$2" "$tmp/rubric" >common/course/rubric
    expect "a rubric with $1 is refused" 2 "rubric:[0-9]+: $3" grade EXERCISES=50
}
refused 'a stage twice' '/^slow/p' "'slow' is on line [0-9]+ already"
refused 'an unknown word' 's/^faulty/falty/' "'falty' is not"
refused 'marks out of order' 's/^faulty  *4/faulty 8/' "'slow' has fewer marks than 'faulty'"
refused 'a stage left out' '/^void/d' "the rubric needs a line for 'void'"
refused 'no marks at all' 's/^\([a-z][a-z]*\)  *[0-9]*/\1 0/' "'pass' has no marks"
refused 'a weight for no exercise' 's/^# weight 10/weight 77/' 'there is no exercise 77'
refused 'a weight twice' 's/^# weight 10 2/weight 1 2\nweight ex01 3/' "'weight 01' is on line"

{ printf '\357\273\277' && sed 's/^slow  *7/ Slow\t7.5/; s/$/\r/' "$tmp/rubric" | grep -v '^#' | tac; } >common/course/rubric
check 'one new folder is an exercise to grade, with the rubric best first' grade EXERCISES=50
gets right 10 'A minimum with few barriers'
gets wasteful 7.5 '^Result: right and free'
echo 'weight 50 1.5' >>common/course/rubric
expect 'the run ends with the commonest faults' 0 '^ +1 ex50: outside the budget for atomics$' grade EXERCISES=50
gets wasteful 11.25 '11.25 of 15 .slow'
mkdir steps/50-mine && cp steps/06-*/kernel.cu steps/50-mine/ && solution 08 >steps/50-mine/solution.cu
echo 'const int my_problem = 0;' >common/problems/my_problem.c
echo stray >common/course/marks.csv
own_files() { "$@" | grep -E 'my_problem|marks.csv|50-mine/.*[.]cu' | sed 's|.*/||' | sort | xargs; }
if have zip; then
    expect 'Gradescope has the weights too' 0 'for 25 points' make -s gradescope EXERCISES='01 50'
    expect 'and the new problem, but no stray file' 0 '^my_problem.c start.cu$' own_files unzip -Z1 build/gradescope.zip
fi
check 'and to hand out' unpack_handout EXERCISES=50 STEPS=50
expect 'with a new step and its problem, but not the solution beside it' 0 '^kernel.cu my_problem.c start.cu$' own_files find "$handout"
expect 'on the front page too' 0 'Exercise 50: Mine' cat "$handout/README.md"
expect 'make progress lists it' 0 '^ex50 .* Mine$' make -s progress
cp "$tmp/rubric" common/course/rubric && rm -r exercises/50-mine steps/50-mine common/problems/my_problem.c common/course/marks.csv
