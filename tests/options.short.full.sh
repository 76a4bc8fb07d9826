#!/bin/sh
# A step's command line: numbers as people write them, and one clear line for what cannot be run.
. tests/lib.sh
bin=$BUILD/on-sim
check 'they build' make BUILD="$BUILD" "$bin/step05" "$bin/step12" "$bin/step15"

for n in 1024 1,024 1_024 2^10 1.024e3 +1024 ' 1024 ' 01024 1024.0; do
    expect "--n '$n'" 0 '^Right at n = 1,024,' "$bin/step05" --check --n "$n"
done
expect '--n=1e3' 0 '^Right at n = 1,000,' "$bin/step05" --check --n=1e3

# refused PATTERN STEP ARGUMENT...
refused() {
    pattern=$1 step=$2
    shift 2
    expect "$step $* is refused" 2 "$pattern" "$bin/$step" "$@"
    [ "$(wc -l <"$log")" -eq 1 ] || fail "$step $*" 'more than one line'
}

refused negative step05 --n -5
for n in 2.5 1e-1 1e-9999; do refused 'not a whole' step05 --n $n; done
for n in 1.024 1,00 1_0000; do refused ambiguous step05 --n $n; done
for n in 2^64 1e20 18446744073709551616; do refused 'too large' step05 --n $n; done
for n in '' ten 12x 0x10 1e 2^ nan; do refused "--n '.*; write a whole number" step05 --n "$n"; done
refused 'needs a value' step05 --n
refused "unknown option '--size'" step05 --size 5
refused 'belongs to no option' step05 2500
refused 'a power of two from 64' step05 --block 96
for block in 0 2048; do refused 'use 1 to 1,024' step05 --block $block; done
for n in 1e12 2^63; do refused 'choose a smaller size' step05 --n $n; done
refused 'use --n' step05 --rows 2 --cols 2
refused 'use --rows and --cols' step12 --n 5
refused 'both --rows and --cols' step12 --rows 5
refused 'choose a smaller size' step12 --rows 2^32 --cols 2^32
refused 'at most 32 columns' step15 --rows 1 --cols 33
refused "no --data 'ones'; use one of 'small integers', " step05 --data ones
refused 'only to top-k' step05 --k 5

expect '--help' 0 '^  --block N' "$bin/step05" --help
csv() { "$bin/step05" --n 4096 --csv 2>/dev/null | cut -d, -f1-3 | xargs; }
expect '--csv prints nothing else' 0 '^name,rows,cols step04,1,4096 step05,1,4096$' csv
