#!/bin/sh
# make profile, with an ncu that replays what the real one wrote for step 05 on an H100.
. tests/lib.sh
real=tests/profile/step05.log
export ASKED="$tmp/asked" REPLAY=$real

# Nothing is built: make's own command is replaced by one that does nothing.
on_gpu() { PATH=$PWD/tests/profile:$PATH make -s profile ARCH=sm_90 MAKE_COMMAND=true "$@"; }
no_gpu() { make -s profile ARCH= "$@"; }
asked() { tr '\n' '|' <"$ASKED" | grep -F -e "$1"; }

cat >"$tmp/want" <<'END'
dot_blocks<<<1056, 256>>> took 196.3 µs
  memory     82.0% of peak, 539.3 MB moved
  issue      14.9% of peak, 29,874,400 instructions
  stalls     93% global memory, 0% shared memory, 3% barriers
  occupancy  98%, 18 registers per thread, 1.00 waves
  requested  536.9 MB global, 0.0 MB local, 0 bank conflicts
END
summarises() { "$@" | grep -A 5 '^dot_blocks' | diff "$tmp/want" -; }
check 'a profile is summarised' summarises on_gpu STEP=05 ARGS="--data 'signed floats'"
check 'the clocks are left alone' asked '--clock-control|none|'
check 'the step gets its options' asked '/step05|--profile|--data|signed floats|'
expect 'each launch has its own lines' 0 '^sum_partials<<<1, 1024>>> took 3.5 ' on_gpu STEP=05

finds() { on_gpu STEP="$1" && asked "/$2|--profile|"; }
for typed in 5 step05 ' Step 5 ' ./step05 05-many-per-thread steps/05-many-per-thread/kernel.cu; do
    check "STEP='$typed'" finds "$typed" step05
done
check 'STEP=08, which is no octal number' finds 08 step08
check 'STEP=19-online' finds 19-online step19-online
check "a file's path" finds steps/03-sequential-addressing/strided.cu step03-strided
# shellcheck disable=SC2016 # make and the shell must both leave it as it is
for typed in 49 5-none '*' '$(false)'; do
    expect "STEP='$typed' is refused" 2 "^There is no step '." on_gpu STEP="$typed"
done
expect 'step 00 has no harness' 2 'ncu ./step00' on_gpu STEP=0
expect 'neither a step nor a file' 2 '^Name a step or a file' on_gpu
expect 'both' 2 '^Name a step or a file' no_gpu STEP=05 FILE=examples/spill.cu
expect 'a file that is not there' 2 'no such file' no_gpu FILE="$tmp/my file.cu" PROBLEM=sum

REPLAY=$tmp/changed
sed -E 's/"29874400"/"29,874,400"/' $real >"$REPLAY"
check 'commas in the numbers of ncu' summarises on_gpu STEP=05
sed -E '/dram__bytes/s/"[0-9]+"$/"n\/a"/' $real >"$REPLAY"
expect 'a metric that the GPU lacks is not taken for 0' 0 'peak, \? MB moved' on_gpu STEP=05
sed -E '/wavefronts_shared"/s/"[0-9]+"$/"50"/; /shared_ideal"/s/"[0-9]+"$/"8"/' $real >"$REPLAY"
expect 'conflicts are the passes beyond the ideal' 0 ' 42 bank conflicts' on_gpu STEP=05

echo '==WARNING== No kernels were profiled.' >"$REPLAY"
expect 'no kernel ran' 2 'measured no kernel' on_gpu STEP=05
export STATUS=1
echo '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission to access' >"$REPLAY"
expect 'forbidden counters' 2 '^Only an administrator' on_gpu STEP=05
echo '==ERROR== Failed to initialize the profiler: LibraryNotLoaded' >"$REPLAY"
expect 'any other error of ncu is passed on' 2 LibraryNotLoaded on_gpu STEP=05
{ cat $real && echo '==ERROR== The application returned an error code (1).'; } >"$REPLAY"
expect 'a wrong answer fails' 2 'Error 1$' on_gpu STEP=05
cp "$log" "$tmp/said"
expect 'and gets no profile' 1 '^0$' grep -c 'took\|Nsight' "$tmp/said"

if ! have ncu; then
    expect 'no ncu' 2 '^No ncu found' make -s profile STEP=05 ARCH=sm_90 NVCC=none
fi
expect 'with no GPU, a recording is shown as one' 0 'this is a recording' no_gpu STEP=2
check 'but not for other options' test -z "$(no_gpu STEP=2 ARGS='--n 5' 2>/dev/null)"
expect 'with no GPU and no recording' 2 'a profile needs a GPU' no_gpu STEP=06
expect 'make sass with no nvcc' 2 '^No nvcc found' make -s sass STEP=05 NVCC=none
