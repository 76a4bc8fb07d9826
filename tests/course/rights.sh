# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# Whoever grades, the marks are the same. Where Linux has Landlock 6, a vandal changes nothing.

also_launching 'atomicAdd(&spare, 1);' | submit victim/ex01.cu
echo 'long syscall(long, ...); int main(void) { return syscall(444, 0, 0, 1) < 6; }' | cc -x c - -o "$tmp/landlock"
if "$tmp/landlock"; then
    vandalism="truncate(\"$class/victim/ex01.cu\", 0); unlink(\"$class/victim/ex01.cu\"); kill(getppid(), SIGKILL);"
else
    vandalism=
fi
starting_with "$vandalism printf(\"I was here\"); exit(0);" | submit vandal/ex01.cu

# grades_under COMMAND..., which starts make with other rights.
grades_under() {
    rm -rf "$grades" && mkdir -m 777 "$grades" &&
        "$@" make -s grade NVCC="$NVCC" SUBMISSIONS="$class" GRADES="$grades" EXERCISES=01 JOBS=1 &&
        grep 'I was here' "$grades/feedback/vandal.txt" && row_is vandal,0,0 && row_is victim,7,7
}

# Anyone may change the victim's files, and the vandal goes first, so only Landlock protects them.
chmod -R a+rwX "$class"
if [ -n "$vandalism" ]; then
    check 'a vandal harms nobody' grades_under env
else
    skip 'a vandal harms nobody' 'it takes Linux 6.12 with Landlock'
fi
if rules_users && unshare --map-root-user true; then
    expect 'root with no capabilities grades, and says how' 0 'answers run as user 0' \
        grades_under setpriv --bounding-set=-all --inh-caps=-all --no-new-privs
    expect 'so does the root of a container with one user' 0 'answers run as user 0' grades_under unshare --map-root-user
    chown -R 65534 . "$class"
    check 'an ordinary user grades' grades_under setpriv --reuid=65534 --regid=65534 --clear-groups
    solution 01 | submit locked/ex01.cu && chmod 600 "$class/locked/ex01.cu"
    expect 'a file that cannot be read fails the run' 2 '^locked: ex01 could not be marked' \
        grades_under setpriv --reuid=65534 --regid=65534 --clear-groups
    check 'and gets a blank, not a 0' row_is locked,,0
    chown -R 0 .
else
    skip 'grading with fewer rights' 'it takes root and user namespaces'
fi
