#!/bin/sh
# The checker rejects each flaw of tests/98-broken/kernel.cu, and says what it is.
. tests/lib.sh

# rejects FLAW PATTERN
rejects() { expect "$back_end: $1" 1 "$2" env FLAW="$1" "$program" --check; }

for back_end in sim gpu; do
    if [ $back_end = gpu ] && [ -z "$GPU" ]; then
        skip 'the checker on a GPU' 'no GPU'
        break
    fi
    program=$BUILD/on-$back_end/step98
    check "$back_end: it builds" make BUILD="$BUILD" NVCC="$NVCC" \
        STEP_SOURCES=tests/98-broken/kernel.cu "$program"
    expect "$back_end: with no flaw it passes" 0 '^Right at' "$program" --check --n 2500

    rejects doubles '^WRONG at n = 1 .*: got .*, want '
    rejects swaps '^WRONG at n = 2 '
    rejects nan '^WRONG at n = 0 .*: got nan, want 0'
    rejects coarse '^WRONG at n = 1 .* within .*, on positive floats'
    rejects once 'right at first, but when called again'
    rejects adds '^WRONG at n = 0 '
    rejects overruns 'error: oob-global|wrote outside the output'
    rejects dirty 'did not leave its state zero'
    rejects spoils 'wrote to its input'
    rejects drops '^WRONG at n = 1 .*: got 0, want '

    # shellcheck disable=SC2046 # a command line
    expect "$back_end: the command that it gives repeats the failure" 1 '^WRONG at n = 1 ' \
        env FLAW=drops $(sed -n 's/^To repeat it: //p' "$log")
done

[ -z "$GPU" ] || expect 'gpu: one element lost in 2^25 shows' 1 '^WRONG' \
    env FLAW=drops "$program" --check --n 2^25
