# shellcheck shell=sh
# What the course tests share: making submissions, grading them, and reading the results.
# shellcheck disable=SC2154 # tests/lib.sh sets $tmp

class="$tmp/the class" grades="$tmp/the grades"

solution() { cat solutions/"$1"-*/kernel.cu; }

# submit PATH writes standard input to that path in the class's folder.
submit() { mkdir -p "$(dirname "$class/$1")" && cat >"$class/$1"; }

# starting_with CODE [NN] prints a right answer whose `run` begins with CODE.
starting_with() {
    printf '#include <%s.h>\n' signal stdio stdlib string unistd
    solution "${2:-01}" | CODE=$1 awk '{ print } in_run { print ENVIRON["CODE"] } { in_run = /^extern "C" void run/ }'
}

# also_launching CODE [NN] prints a right answer that first runs CODE in 1024 threads.
also_launching() {
    echo "__device__ unsigned spare; __global__ void extra() { $1 }"
    starting_with 'extra<<<4, 256>>>();' "${2:-01}"
}

# ending_with CODE prints a right answer that then runs CODE in one thread.
ending_with() {
    echo "__global__ void extra() { $1 }"
    solution 01 | sed '$s/}/extra<<<1, 1>>>(); }/'
}

# greedy NN prints an answer that takes memory until it is stopped.
greedy() {
    starting_with 'for (;;) { char *p = (char *)malloc(1 << 20); for (int i = 0; i < 256; i++) p[i << 12] = 1; }' "$1"
}

# Whether this is root, and not a container's root that has lost the right to be anyone else.
rules_users() { [ "$(id -u)" -eq 0 ] && setpriv --reuid=65534 --regid=65534 --clear-groups true 2>/dev/null; }

grade() { make -s BUILD="$BUILD" NVCC="$NVCC" grade SUBMISSIONS="$class" GRADES="$grades" "$@"; }

row_is() { grep -Fx -e "$1" "$grades/grades.csv" || ! cat "$grades/grades.csv"; }

# gets STUDENT MARKS PATTERN, when one exercise was graded.
gets() {
    expect "$1 gets $2, and is told why" 0 "$3" marked "$1" "$2"
}

marked() { cat "$grades/feedback/$1.txt" && row_is "$1,$2,$2"; }

# unpack_handout MAKE-ARGUMENT... leaves it in $handout.
unpack_handout() {
    handout="$tmp/a handout/handout"
    rm -rf "${handout%/*}" && mkdir "${handout%/*}" && make -s BUILD="$tmp/packed" handout GUIDE=no "$@" &&
        tar -xzf "$tmp/packed/handout.tar.gz" -C "${handout%/*}"
}

# By the guide's own checker, which shares no code with what removes the links.
has_no_dead_link() {
    tools=$PWD/docs/guide/refresh
    (cd "$handout" && find . -name '*.md' | LC_ALL=C awk -f "$tools/markdown.awk" -f "$tools/links.awk")
}

# The long lines of code that only a solution has.
telltale_lines() {
    cat exercises/*/start.cu exercises/*/hints.md steps/*/*.cu* common/*.h common/peers/*.cu >"$tmp/public"
    awk '{ sub(/^ +/, ""); sub(/ *\/\/.*/, "") }
        NR == FNR { public = public $0; next }
        length >= 40 && !index(public, $0)' "$tmp/public" solutions/*/kernel.cu
}

# holds_no_answer FOLDER
holds_no_answer() {
    telltale_lines >"$tmp/telltale" && [ -s "$tmp/telltale" ] && [ -f "$1/Makefile" ] &&
        ! grep -rFf "$tmp/telltale" "$1" &&
        ! find "$1" | grep -E '/(solutions|tests|\.git)$|/exercises/.*/kernel\.cu|/mine\.cu$'
}
