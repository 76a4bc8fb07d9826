#!/bin/sh
# make doctor, on stand-ins for nvcc and nvidia-smi.
. tests/lib.sh

cat >"$tmp/nvcc" <<'END'
#!/bin/sh
case $1 in
--version) echo "Cuda compilation tools, release $TOOLKIT, V$TOOLKIT.1" ;;
--list-gpu-code) printf 'sm_75\nsm_90\n' ;;
-arch=native) echo '#$ ptxas -arch=sm_75' ;;
-E) [ -z "$FAULT" ] || { echo "$FAULT" >&2 && exit 1; } ;;
esac
END
cat >"$tmp/nvidia-smi" <<'END'
#!/bin/sh
[ -n "$DRIVER" ] || { echo 'Failed to initialize NVML: Driver/library version mismatch' && exit 18; }
if [ $# = 0 ]; then echo "| NVIDIA-SMI 1.2  Driver Version: 1.2  CUDA Version: $DRIVER |"; else echo "$CARD"; fi
END
chmod +x "$tmp/nvcc" "$tmp/nvidia-smi"

# doctor [VARIABLE=VALUE...]
doctor() {
    env -u CUDA_VISIBLE_DEVICES PATH="$tmp:$PATH" TOOLKIT=12.4 DRIVER=12.2 CARD='7.5, Tesla T4' FAULT= "$@" make doctor
}
cures() { doctor FAULT= >"$tmp/said" && grep -q ^gnuplot "$tmp/said" && sed '/^gnuplot/,$d' "$tmp/said" | grep -c -e '->'; }

expect 'it names the back end' 0 '^Steps will be built for the GPU \(sm_75\)' doctor
expect 'a sound machine needs no cure' 1 '^0$' cures
expect 'a driver older than the toolkit' 0 'update the driver, or use a CUDA 12 toolkit' doctor TOOLKIT=13.0
expect 'a driver that does not answer' 0 'restart the machine' doctor DRIVER=
expect 'a card that the toolkit has dropped' 0 'cannot build for it.*sm_61' doctor CARD='6.1, GTX 1080'
expect 'an old toolkit' 0 'use CUDA 12.0 or later' doctor TOOLKIT=10.2
expect 'a host compiler that nvcc refuses' 0 'ccbin' doctor FAULT='unsupported GNU version'
expect 'a hidden GPU' 0 'hides every GPU' doctor CUDA_VISIBLE_DEVICES=
expect 'no nvcc' 0 '^No nvcc found: steps will be built for the CPU simulator' make doctor NVCC=none
expect 'no C++ compiler' 2 'apt install g\+\+' make doctor CXX=none

printf '#!/bin/sh\necho "#define __GNUC__ 10"\n' >"$tmp/g++-10" && chmod +x "$tmp/g++-10"
expect 'a compiler that is too old for the simulator' 2 'needs g\+\+ 11' make doctor NVCC=none CXX="$tmp/g++-10"
expect 'which make sim says too' 2 'needs g\+\+ 11' make sim BUILD="$tmp/build" CXX="$tmp/g++-10"

printf '#!/bin/sh\necho Darwin\n' >"$tmp/uname" && chmod +x "$tmp/uname"
for target in '' doctor step05; do
    expect "on macOS, make $target names the dev container" 2 'On macOS.*\.devcontainer' env PATH="$tmp:$PATH" make $target
    check 'in one line' test "$(wc -l <"$log")" = 1
done
