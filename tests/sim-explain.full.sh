#!/bin/sh
# --explain on other types and operators, and on all the mistakes and their fixed versions.
. tests/sim/lib.sh

build_fast tests/sim/lost.cu -DT=double '-DCOMBINE=fmax'
check_ways ', a maximum of doubles'
build_fast tests/sim/lost.cu -DT=int '-DCOMBINE(a,b)=min(a,b)'
check_ways ', a minimum of ints'

while IFS='|' read -r name elements; do
    build_fast "tests/sim/mistakes/$name.cu"
    expect "$name is explained" 1 "lost-input: .*: elements $elements\$" explain
done <<'EOF'
halving_drops_odd_element|2, 5, 8, 11, 14, 17, 20 and 23 to 24 of every 25
tree_rereads_inputs|3, 5 to 7, 9 to 15, 17 to 31 and 33 to 63
second_pass_reads_input|8 to 4999
EOF

loses_nothing() { ! explain 2>&1 | grep lost-input; }
for file in tests/sim/mistakes/*.cu; do
    build_fast "$file" -DFIXED
    check "$file is right under --quick once fixed" is_right_quickly
    check 'and loses no input' loses_nothing
done
