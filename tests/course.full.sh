#!/bin/sh
# The instructor's kit, at length. PARTS="handout slurm" picks some of the parts in tests/course/.
. tests/lib.sh
. tests/course/lib.sh

# A private copy, which no other user can read, and in which the instructor has done some work.
chmod a+x "$tmp" && mkdir "$tmp/my course" || exit
tar -cf - --exclude=./build --exclude=./.git --exclude='./exercises/*/kernel.cu*' . | tar -xf - -C "$tmp/my course"
cd "$tmp/my course" && chmod 700 . || exit
BUILD=build
# shellcheck disable=SC2034 # nvcc is slow, so only gpu.sh grades with it
nvcc=$NVCC NVCC=no-nvcc
echo '// my own work' >exercises/01-tail/kernel.cu
echo '// my own try' >steps/07-single-pass/mine.cu

for part in ${PARTS:-marks handout own names downloads materials unruly rights gpu gradescope slurm}; do
    class="$tmp/$part class" grades="$tmp/$part grades"
    # shellcheck source=/dev/null # each is checked by itself
    . "tests/course/$part.sh"
done
