#!/bin/sh
# The backward kernel of examples/pytorch, in the simulator. With a GPU and PyTorch, the package
# builds, by make and by pip, and check.py passes. `make lint` compiles its C++.
. tests/lib.sh

# build_backward SED-SCRIPT: tests/examples/backward.cu, with that change and a grid of two blocks.
build_backward() {
    rm -f "$tmp/backward"
    cp --parents tests/examples/backward.cu examples/pytorch/backward.h steps/shared/* "$tmp/" &&
        sed -e 's/MAX_PARTS = [0-9]*/MAX_PARTS = 2/' -e "$1" examples/pytorch/backward.cu \
            >"$tmp/examples/pytorch/backward.cu" &&
        make -s BUILD="$BUILD" "$BUILD/sim/libsim.a" "$BUILD/sim/rewrite" &&
        BUILD=$BUILD common/sim/compile "$tmp/tests/examples/backward.cu" "$tmp/backward.o" &&
        ${CXX:-c++} "$tmp/backward.o" "$BUILD/sim/libsim.a" -lm -o "$tmp/backward"
}
backward() { SIM_OPTIONS=--strict "$tmp/backward" "$@"; }

check "the norms' backward pass builds for the simulator" build_backward ''
for shape in '1 1 0' '1100 8 0' '70 40 0' '5 264 3' '130 33 0' '23 2056 0' '3 16384 0' '3 16392 0' '3 4100 1'; do
    # shellcheck disable=SC2086 # a list of words
    expect "its gradients, with rows, columns and offset $shape" 0 '^0 wrong$' backward $shape
done
check 'it builds with a row of partial sums left out' build_backward 's/unsigned y = 1;/unsigned y = 2;/'
expect 'and the test sees that' 1 '^[1-9][0-9]* wrong$' backward 1100 8 0

have "$NVCC" || { skip 'the package for PyTorch' 'no nvcc' && exit; }
build() { make -s BUILD="$tmp" NVCC="$NVCC" "$@"; }
check 'it builds for a GPU' build ARCH=sm_75 "$tmp/on-gpu/examples/pytorch/backward.o"
if have python3; then
    python3 -m venv --without-pip "$tmp/bare"
    expect 'with no PyTorch, make torch says so' 2 '^No PyTorch found' \
        build ARCH=sm_90 PYTHON="$tmp/bare/bin/python" torch
fi

[ -n "$GPU" ] || { skip 'the operators in PyTorch' 'no GPU' && exit; }
examples/pytorch/ready >/dev/null 2>&1 || { skip 'the operators in PyTorch' 'no PyTorch' && exit; }
python=${PYTHON:-python3}
expect 'the operators pass their checks' 0 '^OK' build PYTHON="$python" torch-check

mkdir "$tmp/copy" && cp -r --parents steps examples/pytorch "$tmp/copy"
install() { "$python" -m pip install --no-deps --no-build-isolation --target "$tmp/site" "$tmp/copy/examples/pytorch"; }
without_nvcc() (export CUDA_HOME="$tmp" && install)
expect 'with no nvcc, pip says so' 1 '^ *No nvcc found' without_nvcc
check 'pip installs the package' install
expect 'and it works outside the project' 0 '^\[1.0, 2.0\]$' env PYTHONPATH="$tmp/site" "$python" -c \
    'import reductions, torch; print(reductions.cumsum(torch.ones(2).cuda()).tolist())'
