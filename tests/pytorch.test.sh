#!/bin/sh
# examples/pytorch, as far as it needs no PyTorch and no nvcc. The rest is in pytorch.full.sh.
. tests/lib.sh

expect 'with no nvcc, make torch says so' 2 '^No nvcc found' make -s torch BUILD="$tmp" NVCC=none
expect 'with no GPU' 2 '^No GPU found' make -s torch BUILD="$tmp" NVCC=true ARCH=
expect 'with no Python' 2 '^No no-python found' env PYTHON=no-python examples/pytorch/ready

have python3 || { skip 'the cases of make torch' 'no python3' && exit; }
# cases ARGUMENT...: what bench.py would time, given those after its folder and commit.
cases() {
    PYTHONPATH=examples/pytorch python3 -B -c \
        'import cases; print(*cases.read_options()[2], sep="\n")' folder '' "$@"
}
files() { cases "$@" | cut -d ' ' -f 1 | uniq | xargs; }
expect 'PROBLEMS picks a problem, with its random shapes and those of models' 0 \
    '^softmax-models softmax-models-fp16 softmax-models-float softmax-random softmax$' files softmax
expect 'training and the host go with RMSNorm' 0 '^torch-host torch-training rms-norm-models ' \
    files --seed=7 rms-norm
expect 'or single CSVs' 0 '^rms-norm-models sampling-random$' files sampling-random rms-norm-models
expect 'an unknown problem is refused' 2 'PROBLEMS may name softmax rms-norm long-softmax' cases dot
expect 'so is a seed that is no whole number' 2 "^SHAPE_SEED is '-1'" cases --seed=-1

cases >"$tmp/all" && cases long-softmax >"$tmp/one" && cases --seed=7 >"$tmp/seeded"
expect "a problem's shapes do not depend on the others" 1 '^0$' grep -cvxFf "$tmp/all" "$tmp/one"
new_with_seed() { grep -vxFf "$tmp/all" "$tmp/seeded" | cut -d ' ' -f 1 | uniq -c | xargs; }
expect 'another seed changes the random shapes, and no others' 0 \
    '^12 softmax-random 12 rms-norm-random 12 long-softmax-random 12 sampling-random 12 whole-row-random$' new_with_seed

# What gpu_time asks of a stand-in for PyTorch and the driver, in two calls.
order_of_calls() {
    PYTHONPATH=examples/pytorch python3 -B -c '
import itertools, sys
from unittest.mock import MagicMock
torch = sys.modules["torch"] = MagicMock()
ctypes = sys.modules["ctypes"] = MagicMock()
import stopwatch
calls, tensor = [], MagicMock()
torch.cuda.Event().query.return_value = False
ctypes.CDLL().cuCtxResetPersistingL2Cache = lambda: calls.append("unpin")
tensor.clone = lambda: calls.append("copy")
for _ in range(2):
    stopwatch.gpu_time(lambda x: calls.append("run"), itertools.repeat([tensor]))
print(*calls)'
}
expect 'no timed call finds lines that an earlier one pinned in the cache' 0 \
    '^unpin copy run unpin copy run$' order_of_calls
