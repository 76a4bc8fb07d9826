#!/bin/sh
# make picture, on a learner's own program.
. tests/lib.sh

draw() { make -s BUILD="$BUILD" picture "$@"; }
picture=$BUILD/pictures/tree.svg
shows() { check "$1" grep -Fq -e "$2" "$picture"; }

expect 'a kernel with a fault is drawn' 0 'Wrote .*pictures/tree.svg' draw FILE=tests/guide/tree.cu
shows 'five threads of eight write a slot' '5 threads in 1 warp: a write to slots, in shared memory.'
shows 'garbage spreads from the other three' 'Garbage reaches 2 values.'
shows 'the levels have their strides' '>stride 4<'
shows 'the global read is one sector' '5 lanes, 4 bytes each, in 1 sector'
cp "$picture" "$tmp/plain.svg"

odd="$tmp/it's my \$HOME & <work>"
mkdir "$odd"
{ printf '\357\273\277' && awk '{ printf "%s\r\n", $0 }' tests/guide/tree.cu; } >"$odd/my tree (2).cu"
check 'an odd path, with CRLF and a byte order mark' draw FILE="$odd/my tree (2).cu"
check 'gives the same picture' cmp "$BUILD/pictures/my tree (2).svg" "$tmp/plain.svg"

check 'CPPFLAGS reach the compiler' draw FILE=tests/guide/tree.cu CPPFLAGS=-DTHREADS=256
shows 'a stride of 4 has 8 words on one bank' 'with 32 lanes, and takes 8 passes.'

make -s BUILD="$BUILD" "$BUILD/on-sim/step06"
"$BUILD/on-sim/step06" --n 64 --block 64 --trace "$odd/tree.trace" >"$log"
check "a step's trace is drawn" draw TRACE="$odd/tree.trace" LAUNCH=2
shows 'from the launch that was asked for' 'How values move in sum_partials'

check 'a trace from an earlier release is drawn' draw TRACE=tests/guide/tree.trace
shows 'with its garbage' 'Garbage reaches 2 values.'

expect 'no file' 2 'make picture FILE=my.cu' draw
expect 'a missing file' 2 'no such file' draw FILE=gone.cu
expect 'a file that is no trace' 2 'not a line of a simulator trace' draw TRACE=tests/guide/tree.cu
expect 'a block that is no number' 2 'whole numbers' draw FILE=tests/guide/tree.cu BLOCK=last
expect 'a block past the grid' 2 'did not run' draw FILE=tests/guide/tree.cu BLOCK=1

# A trace is a text file, so it may hold anything.
from_trace() { printf '%s\n' "$@" >"$tmp/tree.trace" && draw TRACE="$tmp/tree.trace"; }
check 'indices far outside an array are drawn' from_trace '1 k<T> 3 0 0 read shared s 4 4 0:-7 1:99999999999' \
    '1 k<T> 3 0 0 write shared s 4 4 0:0 1:-1' '1 k<T> 4 0 0 read global a 4 4 0:-9 1:99999999999999999999'
shows "and a kernel's name stays text" 'in k&lt;T>'
expect 'a warp that no block has' 2 'line 1 is not a line' from_trace '1 k 3 0 32 read shared s 4 4 0:0'
expect 'a lane that no warp has' 2 'line 1 is not a line' from_trace '1 k 3 0 0 read shared s 4 4 32:0'

# view SOURCE 'VIEW OPTIONS': the words of a picture, on one line.
view() {
    "$BUILD/host/picture" "$1" Title "$2" >"$tmp/view.svg" || return
    sed -n 's/^<text class="\(on\|mark\)[^>]*>\(.*\)<.text>/\2/p' "$tmp/view.svg" | paste -s -d ' ' -
}
make -s BUILD="$BUILD" "$BUILD/on-sim/step02"
"$BUILD/on-sim/step02" --n 3 --block 4 --trace "$tmp/four" >"$log"
expect 'a tree adds its example values, and pads with 0' 0 '^3 1 4 0 4 4 8 8$' view "$tmp/four" 'tree values=3,1,4,9'
expect 'or keeps the larger' 0 '^3 1 4 -∞ 3 4 4 4$' view "$tmp/four" 'tree values=3,1,4,9 combine=max'
expect 'with no values it names the threads' 0 '^t0 t1 t2 t3 t0 t2 t0 t0$' view "$tmp/four" tree
expect 'values that are no numbers' 2 'not a list of numbers' view "$tmp/four" 'tree values=3,x'
expect 'a misspelt option' 2 'no option valeus' view "$tmp/four" 'tree valeus=3'
printf '1 k 3 0 0 read global a 4 8 0:0 1:4\n1 k 3 0 0 read global a 4 8 0:2 1:6\n' >"$tmp/pairs"
expect 'a matrix marks the first elements of each thread' 0 '^0 0 1 1$' view "$tmp/pairs" 'matrix array=a rows=2 cols=4'
printf 'A | B | Memory\nreads | | 0\n' >"$tmp/short.timeline"
expect 'an event with a cell missing' 2 'short.timeline:2: ' view "$tmp/short.timeline" timeline
printf 'Heading | A:3*2 | | b:4\n| C:5\n' >"$tmp/row.cells"
expect 'cells lose their colours and widths' 0 '^3 5$' view "$tmp/row.cells" cells
printf 'Heading | 3*0\n' >"$tmp/row.cells"
expect 'a cell with no width' 2 'not a width' view "$tmp/row.cells" cells
