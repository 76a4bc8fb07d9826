#!/bin/sh
# make plots: the committed SVGs show the recorded timings, and a user's own set can be drawn.
# shellcheck disable=SC2016 # $ in single quotes belongs to a script that the test writes
. tests/lib.sh
have gnuplot || { skip 'the plots' 'no gnuplot' && exit; }
here=$PWD
mkdir "$tmp/a copy" && tar -c --exclude=mine --exclude='*.svg' plots | tar -x -C "$tmp/a copy" && cd "$tmp/a copy" || exit

check 'they are drawn' plots/draw
# Where things go on the page differs between versions of gnuplot, so only its own is compared.
maker() { grep -h 'Produced by' "$1"/plots/h100/speedup.svg; }
if [ "$(maker .)" = "$(maker "$here")" ]; then
    check 'the committed ones are up to date' diff -rq -x mine plots "$here/plots"
else
    skip 'the committed plots are up to date' 'another version of gnuplot'
fi

# from SET SED-SCRIPT: draws a changed copy of the H100's dot.csv.
from() { mkdir "plots/data/$1" && sed -E "$2" plots/data/h100/dot.csv >"plots/data/$1/dot.csv" && plots/draw "$1"; }
check 'a small card with no libraries' from 'my card' '/^cub|,(67108864|268435456),/d; s/NVIDIA H100[^,]*/Odd_GPU <\&>/'
check 'its name stays text' grep -q 'Odd_GPU &lt;&amp;>' 'plots/my card/speedup.svg'
check 'and it has no plot of the libraries' test ! -e 'plots/my card/libraries.svg'
check 'a CSV saved on Windows' from windows '1s/^/\xef\xbb\xbf/; s/$/\r/'
check 'gives the same plot' cmp plots/windows/speedup.svg plots/h100/speedup.svg
expect 'semicolons are named as the cause' 2 'with commas between' from semicolons 's/,/;/g'
expect 'a set that is not there' 2 'make bench records them' plots/draw none

# mapped SET SED-SCRIPT: draws a changed copy of the H100's columns-random.csv.
mapped() {
    mkdir "plots/data/$1" && sed -E "$2" plots/data/h100/columns-random.csv >"plots/data/$1/columns-random.csv" &&
        plots/draw "$1"
}
check 'random shapes are mapped' mapped halved 's/^(step14,[0-9]+,[0-9]+),[0-9.]+/\1,2/; s/^(cublas,[0-9]+,[0-9]+),[0-9.]+/\1,1/'
check 'with the ratio the right way up' grep -q '40 random shapes: geometric mean 0.50x, worst 0.50x' plots/halved/columns-random.svg
check 'with no library' mapped alone '/^cublas/d'
check 'there is no map' test ! -e plots/alone/columns-random.svg

# Timings that users have kept.
cp -R "$here/tests/plots/version-1" plots/data/
check 'a set of version 1 is drawn' plots/draw version-1
expect 'whole' 0 '^accuracy-error bandwidth columns dot-block libraries row-scan speedup$' \
    sh -c 'ls plots/version-1 | sed s/.svg// | xargs'
cp -R plots/version-1 "$tmp/drawn"

for awk in original-awk mawk gawk; do
    have $awk || { skip "the plots with $awk" "no $awk" && continue; }
    mkdir "$tmp/$awk" && ln -s "$(command -v $awk)" "$tmp/$awk/awk" && rm -r plots/version-1
    check "$awk draws them" env PATH="$tmp/$awk:$PATH" plots/draw version-1
    check 'the same' diff -r "$tmp/drawn" plots/version-1
done

# Nothing of the user's is lost.
expect 'a set as the shell completes it' 0 '^Drew plots/version-1/speedup.svg' plots/draw plots/data/version-1/
cp -R plots/data/version-1 plots/data/data
expect 'a set named data is refused' 2 'cannot go in plots/data' plots/draw data
expect 'also among all the sets' 2 'cannot go in plots/data' plots/draw
check 'and plots/data gets no plot' test ! -e plots/data/speedup.svg
expect 'a set outside plots/data is refused' 2 'not a folder inside plots/data' plots/draw ../..

echo '<svg>my drawing</svg>' >plots/version-1/columns.svg
expect 'a drawing in the way is named' 2 'version-1/columns.svg is not a plot' plots/draw version-1
check 'and kept' grep -q 'my drawing' plots/version-1/columns.svg
cp "$tmp/drawn/columns.svg" plots/version-1/

mkdir "$tmp/full" && printf '#!/bin/sh\nhead -c 100 "$1" >"$2"\nexit 1\n' >"$tmp/full/cp" && chmod +x "$tmp/full/cp"
expect 'a full disk is named' 2 'is the disk full' env PATH="$tmp/full:$PATH" plots/draw version-1
check 'and the earlier plots stay whole' diff -r "$tmp/drawn" plots/version-1
