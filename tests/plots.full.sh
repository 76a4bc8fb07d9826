#!/bin/sh
# make plots: the committed SVGs show the recorded timings, and a user's own set can be drawn.
# shellcheck disable=SC2016 # $ in single quotes belongs to a script that the test writes
. tests/lib.sh
have gnuplot || { skip 'the plots' 'no gnuplot' && exit; }
here=$PWD
make -s BUILD="$BUILD" "$BUILD/host/timings" && TIMINGS=$(realpath "$BUILD/host/timings") || exit
export TIMINGS
mkdir "$tmp/a copy" && tar -c --exclude=mine --exclude=earlier --exclude='*.svg' --exclude=.made-by-make plots common/make/made common/make/lib.sh common/make/ladders steps |
    tar -x -C "$tmp/a copy" && cd "$tmp/a copy" || exit

check 'they are drawn' plots/draw
# Where things go on the page differs between versions of gnuplot, so only its own is compared.
maker() { grep -h 'Produced by' "$1"/plots/h100/speedup.svg; }
if [ "$(maker .)" = "$(maker "$here")" ]; then
    check 'the committed ones are up to date' diff -rq -x mine -x earlier -x .made-by-make plots "$here/plots"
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
expect 'semicolons are named as the cause' 2 'dot.csv:1: .*with commas between' from semicolons 's/,/;/g'

# saved_again SED-SCRIPT: what gnuplot is given for a changed copy of the H100's dot.csv.
saved_again() { sed -E "$1" plots/data/h100/dot.csv >"$tmp/dot.csv" && "$TIMINGS" plot 'cols name median_us' "$tmp/dot.csv"; }
saved_again '' >"$tmp/as-recorded"
reads_the_same() { saved_again "$1" | cmp - "$tmp/as-recorded" && ! cmp -s "$tmp/dot.csv" plots/data/h100/dot.csv; }
check 'commas in sizes' reads_the_same 's/,1024,/,"1,024",/; s/,1048576,/,"1,048,576",/; s/,8192,/,"8,192.00",/'
check 'commas in long times' reads_the_same 's/,([0-9])([0-9]{3}\.[0-9]+)/,"\1,\2"/g'
check 'every field in quotation marks' reads_the_same 's/[^,]+/"&"/g'
check 'spaces, empty rows and empty columns' reads_the_same 's/,/ , /g; s/$/,,/; 3s/$/\n\n,,,/'
expect 'a comma that may be a decimal point' 2 'dot.csv:3: "4,160" in column median_us' \
    saved_again '3s/,1024,[^,]*/,1024,"4,160"/'
expect 'a point that may mark thousands' 2 'dot.csv:2: "1.024" in column cols' saved_again 's/,1024,/,1.024,/'
expect 'a size that has lost digits' 2 'dot.csv:[0-9]+: "2.68E\+08" .* lost' saved_again 's/,268435456,/,2.68E+08,/'
expect 'a comma with no quotation marks' 2 'dot.csv:2: this line has' saved_again 's/,1024,/,1,024,/'
expect 'a time that has become a date' 2 'dot.csv:4: "09-Dec" ' saved_again '4s/,1024,[^,]*/,1024,09-Dec/'
expect 'a row of totals' 2 'dot.csv:3: this line names no GPU' saved_again '3s/^step02/Total/; 3s/NVIDIA[^,]*//'
expect 'a missing column stops make plots' 2 'no column median_us' from renamed '1s/median_us/time/'
rm -r plots/data/renamed plots/data/semicolons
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

check 'nor is there for vectors' mapped vectors 's/^([^,]*),[0-9]+,/\1,1,/'
check 'whose random sizes are shown as tables' test ! -e plots/vectors/columns-random.svg

# One size, timed on two kinds of data. The times are made up.
printf '%s\n' name,rows,cols,median_us,lower_us,upper_us,bytes,gpu,data step24,1,2048,2,2,2,9,Toy,even \
    cub,1,2048,8,8,8,9,Toy,even 'step24,1,2048,3,3,3,9,Toy,one value' 'cub,1,2048,3,3,3,9,Toy,one value' >"$tmp/two.csv"
of_two() { "$TIMINGS" "$1" "$2" "$tmp/two.csv"; }
expect 'a table has a row for each kind of data' 0 '^\| 2<sup>11</sup> \| one value \| 3.00 \|$' of_two table step24
expect 'a mean is over both' 0 '^2.00×$' of_two figure 'step24:over:cub mean'
expect 'one kind can be chosen' 0 '^4.00×$' of_two figure 'step24:over:cub data=even'
expect 'a plot keeps them apart' 0 '^"n = 2,048, even" 9 2 8$' of_two plot 'shape name median_us'

printf '%s\n' name,rows,cols,median_us,lower_us,upper_us,gpu step12,64,64,1,1,1,Toy cub,64,64,2,2,2,Toy \
    step12,999,63,1,1,1,Toy cub,999,63,8,8,8,Toy step12,63,999,1,1,1,Toy cub,63,999,8,8,8,Toy >"$tmp/two.csv"
expect 'thin shapes can be left out' 0 '^2.00×$' of_two figure 'step12:over:cub min_side=64 mean'
expect 'by a number' 2 'min_side must be a whole number' of_two figure 'step12:over:cub min_side=many mean'

# A user's own ladder at two sizes, with a file that was not timed, and peers from a run of make torch.
mkdir steps/50-mine plots/data/climb && (cd steps/50-mine && touch baseline.cu idea.cu untimed.cu kernel.cu)
echo 'baseline.cu idea.cu untimed.cu kernel.cu' >steps/50-mine/ladder
# timed FILE NAME,COLS,TIME...
timed() {
    file=plots/data/climb/$1.csv && shift
    { echo name,cols,median_us,rows,gpu && printf '%s,1,Toy\n' "$@"; } >"$file"
}
timed bench-mine step50,8,5 baseline,8,10 floor,8,4 step50,9,5 baseline,9,40 floor,9,4
timed bench-mine-asides step50-idea,8,8 step50-idea,9,8
timed mine-models step50,8,1 torch,8,9 floor,8,1 quack,8,2 step50,9,1 torch,9,8 floor,9,1
check 'a ladder is drawn' plots/draw climb
labels() { sed -nE 's/.*>([^<]*(\.cu|[0-9]%))<.*/\1/p' plots/climb/ladder-50.svg | xargs; }
expect 'with each file, the best peer at each size, and the mean shares' 0 \
    '^baseline.cu idea.cu kernel.cu .* best peer, 20% 20% 50% 80%$' labels
check 'a peer that comes after the floor is drawn too' grep -q QuACK plots/climb/mine-models.svg

# Timings that users have kept.
cp -R "$here/tests/plots/version-1" plots/data/
check 'a set of version 1 is drawn' plots/draw version-1
expect 'whole' 0 '^accuracy-error bandwidth columns dot-block libraries row-scan speedup$' \
    sh -c 'ls plots/version-1 | sed s/.svg// | xargs'
cp -R plots/version-1 "$tmp/drawn"

# Nothing of the user's is lost.
expect 'a set as the shell completes it' 0 '^Drew plots/version-1/speedup.svg' plots/draw plots/data/version-1/
cp -R plots/data/version-1 plots/data/data
expect 'a set named data is refused' 2 'cannot go in plots/data' plots/draw data
expect 'also among all the sets' 2 'cannot go in plots/data' plots/draw
check 'and plots/data gets no plot' test ! -e plots/data/speedup.svg
expect 'a set outside plots/data is refused' 2 'not a folder inside plots/data' plots/draw ../..

echo '<svg>my drawing</svg>' >plots/version-1/columns.svg
expect 'a drawing in the way is named' 0 '^Moved plots/version-1/columns.svg to ' plots/draw version-1
check 'and kept' grep -q 'my drawing' plots/version-1/earlier/columns.svg
check 'and no plot that make drew is moved' test "$(ls plots/version-1/earlier)" = columns.svg
rm -r plots/version-1/earlier

sed -i '$d' plots/data/version-1/columns.csv
mkdir "$tmp/full" && printf '#!/bin/sh\nhead -c 100 "$1" >"$2"\nexit 1\n' >"$tmp/full/cp" && chmod +x "$tmp/full/cp"
expect 'a full disk is named' 2 'is the disk full' env PATH="$tmp/full:$PATH" plots/draw version-1
check 'and the earlier plots stay whole' diff -r "$tmp/drawn" plots/version-1
