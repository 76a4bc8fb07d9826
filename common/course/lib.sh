# shellcheck shell=sh
# What the course scripts share. They all run from the root of the project.

set -u
export LC_ALL=C # names and output are bytes, whatever they were meant to be
course=common/course
. common/make/lib.sh

# folder_of steps|exercises NN
folder_of() { common/make/folders "$1" "$2"; }

# numbers_in steps|exercises
numbers_in() { common/make/folders "$1" | sed -n 's|^[a-z]*/\([0-9][0-9]\)-.*|\1|p'; }

# has_flag FLAG NN, for a flag that common/exercise/flags/main.c prints.
has_flag() { grep -qsx "$1" "$BUILD/host/ex$2.flags"; }

# pick steps|exercises LIST prints the numbers that LIST names, in order. It takes "01 03", "1,3",
# "ex01" and "step05", and the words "all" and, of exercises, "core" and "required".
pick() (
    set -f
    picked=
    for word in $(printf '%s\n' "$2" | tr -s ',[:space:]' '\n' | tr '[:upper:]' '[:lower:]'); do
        before=$picked
        for number in $(numbers_in "$1"); do
            case $1:$word in
            *:all | *:"$number" | *:"${number#0}" | exercises:ex"$number" | steps:step"$number") ;;
            exercises:core) has_flag core "$number" || continue ;;
            exercises:required) ! has_flag optional "$number" || continue ;;
            *) continue ;;
            esac
            picked="$picked $number"
        done
        [ "$picked" != "$before" ] || die "'$word' is not one of the $1: $(numbers_in "$1" | xargs)"
    done
    [ -n "$picked" ] || die "The list of $1 is empty"
    echo "${picked# }" | tr ' ' '\n' | sort -u | xargs
)

# Keeps what is valid UTF-8, less control characters but for tabs and line ends.
plain_text() {
    iconv -c -f UTF-8 -t UTF-16LE 2>/dev/null | iconv -f UTF-16LE -t UTF-8 | tr -d '\000-\010\013-\037\177'
}

# Blackboard's export, and a spreadsheet's "Unicode text", are UTF-16 with tabs.
is_utf16() { od -An -tx1 -N2 <"$1" | grep -Eq 'ff fe|fe ff'; }
as_utf8() { if is_utf16 "$1"; then iconv -f UTF-16 -t UTF-8 <"$1"; else cat <"$1"; fi; }

# handed_in FOLDER... lists the files and links there, but not what git, macOS or a copy of this
# project leaves in a folder. Links are not followed: one could lead to any file of the grader's.
handed_in() {
    find "$@" \( -name .git -o -name __MACOSX -o -name '._*' -o -path '*/solutions/[0-9][0-9]-*' -o -name '*
*' \) -prune -o \( -type f -o -type l \) -print
}

# Exports MARKS, which has a line "NN STAGE MARKS PHRASE" for each exercise and stage, worst first.
read_rubric() {
    MARKS=$(awk -v exercises="$(numbers_in exercises | xargs)" -f $course/rubric.awk $course/rubric) || exit 2
    export MARKS
}

# full_marks NUMBERS: what those exercises are worth together.
full_marks() {
    printf '%s\n' "$MARKS" | awk -v chosen="$1" '$2 == "pass" && index(chosen, $1) { sum += $3 } END { print sum }'
}

# rank STAGE is higher for a better stage, and 0 for a word that is no stage.
rank() { printf '%s\n' "$MARKS" | awk -v stage="$1" '!rank && $2 == stage { rank = NR } END { print rank + 0 }'; }
