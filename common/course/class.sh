# shellcheck shell=sh
# A class being graded is a folder with a numbered folder for each student, so that no name, however
# odd, passes through a list. NUMBERS lists the exercises. A student's folder holds:
#   name, keys   what grades.csv calls the student, and what a gradebook may know them by
#   parts/       what they handed in: folders, or links to folders. A later upload has a higher
#                number, and an archive from upload 7 is opened as 7.1, 7.2 and so on
#   troubles     what could not be opened
#   NN           the result of each exercise that was marked (see `mark`)

# Exports what every process of one grading run shares, from what the instructor set.
settle_options() {
    NUMBERS=$(pick exercises "${EXERCISES:-required}") || exit 2
    [ -z "${SEED:=}" ] || need_count "SEED=$SEED"
    TIME_LIMIT=${TIME_LIMIT:-300} # as in make submit, and only a backstop: the checker limits the work
    JOBS=${JOBS:-$(nproc)}
    [ -z "${GPU_ARCH:-}" ] || JOBS=1 # two answers on one GPU would spoil each other's times
    for option in "TIME_LIMIT=$TIME_LIMIT" "JOBS=$JOBS"; do need_count "$option"; done
    for number in $NUMBERS; do
        [ -n "${GPU_ARCH:-}" ] || ! has_flag optional "$number" ||
            die "Exercise $number needs a GPU. Leave it out, or grade on one, as in ARCH=sm_80."
    done
    read_rubric
    export NUMBERS SEED TIME_LIMIT JOBS
}

# try_starts FOLDER. The starting files set the stage to beat. They also prove that this machine can
# compile and run an answer, so that its own trouble is never taken for a student's.
try_starts() {
    # shellcheck disable=SC2016,SC2086 # for the inner shell; one word per number
    printf '%s\n' $NUMBERS | xargs -P "$JOBS" -n 1 sh -c \
        'common/course/try "$2" "$(common/make/folders exercises "$2")/start.cu" >"$1/$2"' sh "$1"
    for number in $NUMBERS; do
        [ "$(rank "$(head -n 1 "$1/$number")")" -gt 0 ] ||
            die "Nothing was graded: exercise $number's own start.cu gets no verdict on $(uname -n). $(cat "$1/$number")"
    done
    grep '^warning: .* does not work here' "$1/$number" || :
}

# need_count NAME=VALUE
need_count() {
    echo "${1#*=}" | grep -Eqx '[1-9][0-9]{0,8}' || die "$1 is not a whole number from 1 to 999999999"
}

# enrol CLASS NAME [FOLDER], where FOLDER is absolute. The new student's number is $enrolled.
enrol() {
    enrolled=$((${enrolled:-100000} + 1))
    mkdir -p "$1/$enrolled/parts" && printf '%s' "$2" >"$1/$enrolled/name" &&
        { [ $# -lt 3 ] || ln -s "$3" "$1/$enrolled/parts/0"; } || exit 2
}

students() { (cd "$1" && printf '%s\n' [0-9]*); }

# The rest take a student's folder. A name that is not one line of UTF-8 is spelt as in C: Jos\351.
name_of() {
    if [ "$(tr -d '\t\n' <"$1/name" | plain_text | wc -c)" -eq "$(wc -c <"$1/name")" ]; then
        cat "$1/name"
    else
        sed -z -n 'l 0' "$1/name" | tr -d '\000\n' | sed 's/\$$//'
    fi
}

# result_of STUDENT NN. An exercise that the grader failed to mark has no marks, not even 0.
result_of() {
    cat "$1/$2" 2>/dev/null ||
        printf '%s\n' '- ungraded' 'The grader could not mark this exercise. Tell your instructor.'
}

marks_of() {
    for number in $NUMBERS; do result_of "$1" "$number" | sed 's/ .*//; q'; done
}

total_of() { marks_of "$1" | awk '{ total += $1 } END { print total }'; }
