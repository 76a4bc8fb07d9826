#!/bin/sh
# make bench keeps its timings where DATA says, and loses nothing that was there. A script stands in
# for the program that needs a GPU.
. tests/lib.sh
old=$PWD/tests/plots/version-1
mkdir -p "$tmp/a copy/plots/data" && cp plots/record plots/draw plots/sets.sh "$tmp/a copy/plots/" &&
    ln -s "$PWD/Makefile" "$PWD/common" "$PWD/examples" "$tmp/a copy/" && cd "$tmp/a copy" || exit

# It writes two CSVs, each with one more column than version 1 had, and ROWS lines in all.
mkdir -p build/on-gpu && cat >build/on-gpu/bench <<END && chmod +x build/on-gpu/bench
#!/bin/sh
for name in columns dot; do
    sed '1s/\$/,more/; 1!s/\$/,new/' "$old/\$name.csv" | head -n "\${ROWS:-99}" >"\$1/\$name.csv"
done
exit "\${STATUS:-0}"
END
bench() { make -s -o build/on-gpu/bench BUILD=build NVCC=none bench "$@"; }
reset() { rm -rf plots/data/t4 && cp -R "$old" plots/data/t4; }
unchanged() { check "$1" diff -r "$old" plots/data/t4; }

expect 'a new set is recorded' 0 '^Wrote plots/data/mine/dot.csv' bench
for name in 't4/' './t4' 'plots/data/t4'; do
    reset
    expect "DATA=$name records t4 again" 0 '^Wrote plots/data/t4/dot.csv' bench DATA="$name"
done
check 'with the new timings' grep -q ',new$' plots/data/t4/dot.csv
check "and the other problems' files stay" cmp "$old/row-scan.csv" plots/data/t4/row-scan.csv
# shellcheck disable=SC2016 # the $ is part of the name
for name in "Ann's \$5 card" 'cards/t4'; do
    expect "DATA=$name" 0 '^Wrote' bench DATA="$name"
    check 'is taken as typed' test -s "plots/data/$name/dot.csv"
done

for name in ../.. t4/../.. "$tmp/elsewhere" . ''; do
    expect "DATA='${name#"$tmp"}' is refused" 2 'not a folder inside plots/data' bench DATA="$name"
done
for name in data data/t4 draw; do
    expect "DATA=$name is refused" 2 'cannot go in plots/' bench DATA="$name"
done

reset
expect 'a run that fails half way' 2 'Nothing in plots/data/t4 was changed' bench DATA=t4 STATUS=2 ROWS=2
unchanged 'leaves the earlier set whole'
check 'a run in which no size fits' bench DATA=t4 ROWS=1
unchanged 'does too'

reset
echo 'my notes' >plots/data/t4/dot.csv
expect 'a run says where the files that it replaces have gone' 0 'now in plots/data/t4/earlier/1/' bench DATA=t4
bench DATA=t4 >"$log"
check "a file of the user's is there, even after another run" grep -x 'my notes' plots/data/t4/earlier/1/dot.csv
check 'and so are the earlier timings' cmp "$old/columns.csv" plots/data/t4/earlier/1/columns.csv

# record_run NAME MARK FILE...: a run that times NAME, and has MARK as the last field of every line.
cat >"$tmp/run" <<'END' && chmod +x "$tmp/run"
#!/bin/sh
folder=$1 name=$2 mark=$3
shift 3
for file; do printf 'name,commit,run\n%s,abc,%s\n' "$name" "$mark" >"$folder/$file.csv"; done
END
record_run() { plots/record both "$tmp/run" "$@"; }
of_bench() { record_run floor "$1" softmax softmax-asides dot; }
of_torch() { record_run torch "$1" softmax softmax-random; }
runs() { (cd plots/data/both && grep -H ,abc, ./* | sed 's/^..//; s/.csv:.*,/:/' | LC_ALL=C sort | xargs); }

# in_order EXPECTED RUN...: after those runs, numbered from 1, each file is from the run expected.
in_order() {
    wanted=$1 number=0
    shift
    rm -rf plots/data/both
    for run; do "of_$run" $((number += 1)) >/dev/null; done
    expect "the files after make $(echo "$@" | sed 's/ /, /g')" 0 "^$wanted\$" runs
}
in_order 'dot:1 softmax-asides:1 softmax:1' bench
in_order 'softmax-random:2 softmax:2' torch torch
in_order 'bench-softmax-asides:1 bench-softmax:1 dot:1 softmax-random:2 softmax:2' bench torch
in_order 'bench-softmax-asides:2 bench-softmax:2 dot:2 softmax-random:1 softmax:1' torch bench
in_order 'bench-softmax-asides:3 bench-softmax:3 dot:3 softmax-random:4 softmax:4' bench torch bench torch

rm -r plots/data/both && of_bench 1 >/dev/null && echo 'my notes' >plots/data/both/bench-softmax.csv
of_torch 2 >"$log"
check "a user's file where make bench's moves to is kept" grep -x 'my notes' plots/data/both/earlier/1/bench-softmax.csv

cat >"$tmp/python" <<'END' && chmod +x "$tmp/python"
#!/bin/sh
echo "python $*"
END
expect 'make torch takes DATA, SHAPE_SEED and PROBLEMS' 0 'bench.py plots/data/t 5/new-.* --seed=7 softmax rms-norm$' \
    make -s torch -o torch-check NVCC=none PYTHON="$tmp/python" DATA='t 5' SHAPE_SEED=7 PROBLEMS='softmax rms-norm'
