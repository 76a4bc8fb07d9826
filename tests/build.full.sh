#!/bin/sh
# The Makefile, in what `make dist` packs, unpacked into a path with a space.
. tests/lib.sh
check 'make dist' make BUILD="$tmp" dist
mkdir "$tmp/a course" && tar -xzf "$tmp/gpu-reductions.tar.gz" -C "$tmp/a course" &&
    cd "$tmp/a course/gpu-reductions" || exit
real_nvcc=$NVCC
unset BUILD NVCC

expect 'make alone lists the targets' 0 '^make stepNN ' make
expect 'make diff05' 0 '^\+.*thread_dot' make diff05
expect 'make diff12 compares with the baseline' 0 '^--- steps/12-row-dots/baseline.cu' make diff12
expect 'make diff10 starts from step 06' 0 '^--- steps/06-shuffle/kernel.cu' make diff10
expect 'with no nvcc, and -j, a step is built for the simulator' 0 \
    '^No nvcc found: built ./step05 for the CPU simulator' make -j8 NVCC=none step05
expect 'and runs' 0 '^bank conflicts ' ./step05 --n 1024

# rebuilt FILE MAKE-ARGUMENT...: prints what make rebuilds once FILE is the newest of all.
rebuilt() {
    find . -type f -exec touch -t 202001010000 {} + && find . -type d -exec touch -t 202001010000 {} +
    touch -t 202001020000 "$tmp/mark" && touch "$1" && shift && make -s "$@" >/dev/null &&
        echo "rebuilt: $(find build -name '*.o' -newer "$tmp/mark" | sort | xargs)"
}
expect 'nothing is rebuilt without cause' 0 '^rebuilt: $' rebuilt README.md step05-sim
expect 'an edited header rebuilds what includes it' 0 'harness/plan.o' rebuilt common/harness/plan.h step05-sim
expect 'an edited step rebuilds the next, which it is compared with' 0 'on-sim/step04.o$' \
    rebuilt steps/04-unrolled-warp/kernel.cu step05-sim

cp -R steps/06-shuffle steps/50-mine
expect 'a new folder is a new step' 0 '^Right at' sh -c 'make step50-sim && ./step50-sim --n 100'

cp -Rp steps/06-shuffle steps/18-mine
expect 'two steps with one number stop make' 2 'steps/18-half-dot and steps/18-mine have the same number.* 50 to 99' make step05
rm -r steps/18-mine && mkdir exercises/21-mine
expect 'and so do two exercises' 2 'exercises/21-cross-entropy and exercises/21-mine have' make ex01
rmdir exercises/21-mine
mv steps/50-mine steps/51-mine && cp -Rp steps/05-many-per-thread steps/50-older
expect 'a number that moves to an older folder is built again' 0 '^step50: Many' sh -c 'make step50-sim && ./step50-sim --n 100'

# starts_of DIFF-TARGET...: the file that each diff starts from.
starts_of() { make -s "$@" | sed -n 's|^--- steps/\([^[:space:]]*\).*|\1|p' | xargs; }
for name in baseline idea mine; do { cat steps/50-older/kernel.cu && echo "// $name"; } >steps/50-older/$name.cu; done
expect 'with no ladder, a step is compared with its baseline' 0 '^50-older/baseline.cu 50-older/kernel.cu$' starts_of diff50 diff50-idea
printf '\357\273\277# Saved on Windows.\r\n../03-sequential-addressing/kernel.cu baseline.cu\tidea.cu kernel.cu\r\n' >steps/50-older/ladder
expect 'a ladder orders its files, and no others' 0 \
    '^03-sequential-addressing/kernel.cu 50-older/baseline.cu 50-older/idea.cu 50-older/kernel.cu$' \
    starts_of diff50-baseline diff50-idea diff50 diff50-mine
echo 'diff ../02-bounds-fix/kernel.cu kernel.cu' >>steps/50-older/ladder
expect 'a diff may start elsewhere' 0 '^02-bounds-fix/kernel.cu$' starts_of diff50
expect 'and the program still follows the ladder' 0 ' idea +step50' sh -c 'make step50-sim && ./step50-sim --n 100'
expect 'no ladder has a mistake' 0 '^rival:steps/50-older/kernel.cu:steps/50-older/idea.cu$' \
    sh -c 'common/make/ladders 2>mistakes && ! grep . mistakes'
echo 'baseline.cu typo.cu mine.cu' >>steps/50-older/ladder
expect 'a wrong name in a ladder is pointed out' 0 'ladder:4: warning: there is no steps/50-older/typo.cu' make diff50
rm steps/50-older/ladder

mkdir -p steps/shared && echo '// Shared.' | tee steps/shared/extra.cuh steps/shared/kernel.cu >steps/extra.h
sed -i '1i #include "../shared/extra.cuh"' steps/50-older/kernel.cu
expect 'a folder with no number is no step' 2 'No rule' make stepshared
make -s step50-sim >"$log"
expect 'a shared header rebuilds the step that includes it' 0 '^rebuilt: build/on-sim/step50.o$' rebuilt steps/shared/extra.cuh step50-sim
printf 'steps/%s\n' shared/extra.cuh extra.h >>.packed-files
shared_in() { make -s "$1" STEPS=10 EXERCISES=01 GUIDE=no >&2 && tar -tzf "$2" | grep -cE '/extra\.(cuh|h)$|10-accuracy/ladder'; }
expect 'shared headers and ladders are handed out' 0 '^3$' shared_in handout build/handout.tar.gz
rm .packed-files build/handout.tar.gz
expect 'and packed, even with no list of files' 0 '^3$' shared_in dist build/gpu-reductions.tar.gz

expect 'a wrong ARCH is refused' 2 'write it as in ARCH=sm_80' make step05 ARCH=80
expect 'an ARCH with no nvcc is refused' 2 '^No nvcc found' make step05 ARCH=sm_80 NVCC=none

if have "$real_nvcc"; then
    object=build/on-gpu/step05.o
    check 'a step compiles for a named ARCH' make NVCC="$real_nvcc" ARCH=sm_80 $object
    expect 'another ARCH rebuilds it' 0 "$object" rebuilt README.md NVCC="$real_nvcc" ARCH=sm_90 $object
else
    skip 'a changed ARCH' 'no nvcc'
fi

mkdir -p plots/data/mine && echo mine | tee plots/data/mine/dot.csv >exercises/01-tail/kernel.cu
expect 'make dist leaves your own files out' 0 '^gpu-reductions/exercises/01-tail/start.cu$' \
    sh -c 'make -s dist && tar -tzf build/gpu-reductions.tar.gz | grep -E "mine/dot|01-tail/start.cu|exercises/.*/kernel.cu" | xargs'
check 'make clean' sh -c 'ls build/host step05 step05-sim && make clean'
check 'removes what was built' test ! -e build -a ! -e step05 -a ! -e step05-sim
check 'and keeps what you wrote' test -s plots/data/mine/dot.csv -a -s exercises/01-tail/kernel.cu
mkdir -p build/grades build/host && echo student >build/grades/grades.csv && make -s clean
check 'it keeps grades too' test -s build/grades/grades.csv -a ! -e build/host
