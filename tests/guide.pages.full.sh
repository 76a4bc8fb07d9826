#!/bin/sh
# The guide is up to date, and `make refresh` and its check do what docs/writing.md says.
. tests/lib.sh

check 'no page or picture is stale, and no link or anchor is dead' docs/guide/refresh/refresh check

# shellcheck disable=SC2016 # an awk program
check "every chapter folds the output that answers its prediction" awk '
    FNR == 1 { is_asked = 0 }
    /^## Predict|^\*\*Predict/ { is_asked = 1; asked++ }
    /^<details>/ { is_asked = 0 }
    is_asked && /^<!-- (run|table|pivot) / { print FILENAME ":" FNR; shown++ }
    END { exit shown || !asked }' steps/*/README.md

. tests/guide/copy.sh
page=docs/page.md
refresh() { docs/guide/refresh/refresh "$1" "${2:-$page}"; }
shows() { check "$1" grep -Fq -e "$2" $page; }
lacks() { expect "$1" 1 '^0$' grep -Fc -e "$2" $page; }

cp tests/guide/tree.cu old.cu
sed 's/t < N/t < THREADS/' old.cu >new.cu
printf 'def other():\n    pass\n\n\n@cached\ndef twice(x):\n    y = 2\n\n    return x * y\n' >toy.py
cat >$page <<'END'
# A page: `sum`, twice

<!-- listing old.cu sum -->
<!-- listing toy.py twice -->
<!-- diff old.cu new.cu -->
<!-- run ./step01 --n 2500 | grep WRONG -->
<!-- run make sim FILE=old.cu -->
<!-- run ./ex01 -->
<!-- table toy/dot step03 step03:GB/s step03:floor step03:over:step02 mean -->
<!-- pivot toy/dot shape name median_us name=floor,step02 -->

Over <!-- figure toy/dot step03:over:step03-strided at 2^20 --> on a <!-- figure toy/dot gpu -->,
with <!-- count step03 launches n=4096 --> launches. `<!-- run as an example -->`

[Up](#a-page-sum-twice), [again](page.md#more-1), [code](../old.cu), ![tree](pictures/tree.svg)

## More
## More
END
expect 'a directive with no text yet is stale' 1 'page.md is stale' refresh check
expect 'make refresh writes a page' 0 'Refreshed' make BUILD="$BUILD" refresh PAGES=$page
check 'and then it is up to date' refresh check
shows 'a listing has the named function' '    __shared__ float slots[THREADS];'
lacks 'and no other' 'cudaMalloc'
shows 'a listing of Python starts at the decorator' '@cached'
shows 'goes on past a blank line' '    return x * y'
lacks 'and has no other function' 'def other'
shows 'a diff has the change' '+    if (t < THREADS)'
shows 'and names the function that it is in' '@@ sum @@'
shows 'run shows a step' 'n = 2,500 with'
shows "run shows a user's program" 'old.cu:19: error: uninit-shared'
shows 'run shows an exercise as it starts' 'To repeat it: ./ex01'
shows 'a table has time, rate, share and speedup' '| 2<sup>20</sup> | 10.0 | 839 | 80% | 4.00× |'
shows 'times that overlap are no speedup' '| 51% | no measurable change |'
shows 'the mean is geometric' '| geometric mean |  |  | 64% | 2.01× |'
shows 'a pivot keeps the chosen order' '| 2<sup>12</sup> | 2.00 | 4.00 |'
shows 'a figure can use an aside' '-->2.00×<!-- end -->'
shows 'a count comes from the simulator' '-->2<!-- end --> launches'

for awk in original-awk mawk gawk; do
    have $awk || { skip "a page with $awk" "no $awk" && continue; }
    mkdir "$tmp/$awk" && ln -s "$(command -v $awk)" "$tmp/$awk/awk"
    check "$awk makes the same page" env PATH="$tmp/$awk:$PATH" docs/guide/refresh/refresh check $page
done

# stale NAME FILE EDIT: after the edit, the check of $page fails.
stale() {
    cp "$2" "$tmp/kept"
    sed "$3" "$tmp/kept" >"$2"
    expect "$1" 1 "$page is stale" refresh check
    cp "$tmp/kept" "$2"
}
printf '<!-- listing old.cu sum -->\nIt takes <!-- figure toy/dot step03 at 2^20 -->.\n' >$page
refresh write >"$log"
stale 'a changed source makes a listing stale' old.cu 's/slots/cells/'
stale 'a listing edited by hand is stale' $page 's/slots/cells/'
stale 'a new recording makes a figure stale' plots/data/toy/dot.csv 's/10\.000/10.500/'

grep '^tree ' docs/pictures/list >"$tmp/list" && cp "$tmp/list" docs/pictures/list
echo >>docs/pictures/tree.svg
expect 'a changed picture is stale' 1 'tree.svg is stale' refresh check docs/pictures/list

tr -d '\r' <$page | awk '{ printf "%s\r\n", $0 }' >docs/windows.md
check 'a page with CRLF is as fresh as one without' refresh check docs/windows.md

# refuses NAME PATTERN LINE...: refresh says why it cannot take that page, and leaves it as it was.
refuses() {
    name=$1 pattern=$2
    shift 2
    printf '%s\n' '# Title' '' "$@" | tee "$tmp/typed" >$page
    expect "$name" 1 "page.md:[0-9]+: .*$pattern" refresh write
    cmp -s "$tmp/typed" $page || fail "$name" 'the page was changed'
}
refuses 'a dead link' 'dead link gone.md' '[a](gone.md)'
refuses 'a dead image' 'dead link' '![a](pictures/gone.svg)'
refuses 'a dead anchor on the page' 'dead anchor' '[a](#titles)'
refuses 'a dead anchor on another page' 'dead anchor' '[a](windows.md#title)'
refuses 'a heading in code is no anchor' 'dead anchor' '```sh' '# code' '```' '[a](#code)'
refuses 'a dead link by reference' 'dead link' '[a]: gone.md'
refuses 'a missing file' 'no file gone.cu' '<!-- listing gone.cu -->'
refuses 'a missing function' 'product is not defined' '<!-- listing old.cu product -->'
refuses 'a misspelt directive' 'not a directive' '<!-- lsiting old.cu -->'
refuses 'a command that cannot run' 'could not run' '<!-- run ./step01 --m 3 -->'
refuses 'a command that changes things' 'and not: make reset' '<!-- run make reset EX=01 -->'
refuses 'a name that was not timed' 'no name step99' '<!-- table toy/dot step99 -->'
refuses 'a shape that was not timed' 'no shape' 'In <!-- figure toy/dot step03 at 2^21 -->.'
refuses "an author's text is not overwritten" 'would be lost' \
    '<!-- listing old.cu sum -->' 'My own words.' '<!-- end -->'
