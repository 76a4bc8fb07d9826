# shellcheck shell=sh disable=SC2154 # course.full.sh sources this
# Asked for times, it builds for the GPU. With no GPU to run on, the marks stand and it says so.

NVCC=$nvcc
if have "$NVCC"; then
    solution 01 | submit plain/ex01.cu
    { solution 01 && printf '#ifdef __NVCC__\n#error only for nvcc\n#endif\n'; } | submit refused/ex01.cu
    check 'a class is graded where nvcc is installed' grade EXERCISES=01
    if grep -q 'does not work here' "$log"; then
        check "nvcc is left out only because the answers' user cannot run it" rules_users
    else
        gets refused 0 '^error: nvcc refuses kernel.cu'
    fi
    gets plain 10 PASSED
    expect 'an nvcc that does not work is pointed out' 0 'false does not work here' grade EXERCISES=01 NVCC=false
    gets refused 10 PASSED
    rm -r "$class"
fi

solution 01 | submit timed/ex01.cu
if [ -n "${GPU:-}" ]; then
    check 'a class is graded on a GPU' grade EXERCISES=01 ARCH="$GPU"
    gets timed 10 'On the GPU.*\(pass\)'
elif have "$NVCC"; then
    expect 'a missing GPU is pointed out' 0 'timed: ex01 passed in the simulator, but not on the GPU' \
        grade EXERCISES=01 ARCH=sm_80
    gets timed 10 'ended \(exit 2\) before the checker'
else
    skip 'grading for a GPU' 'it takes nvcc'
fi
NVCC=no-nvcc
