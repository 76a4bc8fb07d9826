# shellcheck shell=sh
# What the exercise tests share. They work in a copy of the tree, made without the learner's files.
# shellcheck disable=SC2154,SC2120 # tests/lib.sh sets $tmp

unset EX
arch=
flags=build/host

# enter_copy [MORE-FOLDERS] moves to the copy.
enter_copy() {
    mkdir "$tmp/my course" || exit
    tar -c --exclude='exercises/*/kernel.cu*' --exclude=.hints-shown Makefile common exercises solutions \
        tests/exercises "$@" | tar -x -C "$tmp/my course" && cd "$tmp/my course" || exit
    build -j2 exercise-flags || exit
}

build() { make -s NVCC="$NVCC" ARCH="$arch" BUILD=build "$@"; }
# link_answer NN OBJECT PROGRAM. With the static library, the link takes half the time.
link_answer() { ${CXX:-c++} "build/on-sim/ex$1-checker.o" "$2" -static-libstdc++ -lm -pthread -o "$3"; }
numbers() { printf '%s\n' exercises/[0-9][0-9]-* | cut -d/ -f2 | cut -d- -f1; }
file_of() { echo "$(echo exercises/"$1"-*)/kernel.cu"; }
is() { grep -qx "$1" "$flags/ex$2.flags"; }
solution() { cat solutions/"$1"-*/kernel.cu; }

# answers NN prints "STAGE: name" for each answer in NN.answers; answer NN "STAGE: name" prints one.
answers() { [ ! -e "tests/exercises/$1.answers" ] || sed -n 's/^== //p' "tests/exercises/$1.answers"; }
answer() { solution "$1" | WANTED=$2 awk -f tests/exercises/answer.awk - "tests/exercises/$1.answers"; }

# reaches STAGE PATTERN PROGRAM [OPTION...]: it gives that verdict, with the exit status that goes
# with it, and some line matches. One that is right so far, but cannot be judged here, exits 2.
reaches() {
    wanted=$1 pattern=$2
    shift 2
    GRADE_TOKEN=ours "$@" >"$tmp/printed" 2>&1
    got=$?
    cat "$tmp/printed"
    case $wanted:$arch:$(cat "$tmp/printed") in
    pass:*) status=0 ;;
    slow::*'cannot judge its speed'*) status=2 ;;
    *) status=1 ;;
    esac
    [ "$got" -eq $status ] && [ "$(tail -n 1 "$tmp/printed")" = "verdict ours $wanted" ] &&
        grep -Eq -e "$pattern" "$tmp/printed"
}

# What the simulator can say of a right answer.
best_stage() { if is floor_share "$1"; then echo slow; else echo pass; fi; }

# By its line in `starts`.
fails_as_declared() {
    declared=$(sed -n "s/^$1 //p" tests/exercises/starts)
    [ -n "$declared" ] && reaches "${declared%%:*}" "${declared#*: }" "${2:-./ex$1}"
}

check_both_ends() {
    check "starting file and solution $1 build" build -j2 "ex$1" "sol$1"
    check "solution $1 passes" reaches "$(best_stage "$1")" 'with no fault' "./sol$1"
    check "starting file $1 fails for its declared reason" fails_as_declared "$1"
}

as_on_windows() { awk 'NR == 1 { printf "\357\273\277" } { printf "%s\r\n", $0 }'; }
