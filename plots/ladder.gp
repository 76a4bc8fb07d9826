# The files of a ladder (ARG4), each as a share of the floor, in the geometric mean over all shapes.
# The peers may come from another run (the table ARG5), so they are placed by their ratio to the step.
call 'plots/style.gp' ARG1 ARG2 ARG3
if (!has('floor')) { exit }
rungs = ''
do for [name in ARG4] { if (has(name)) { rungs = rungs.' '.name } }
count = words(rungs)
step = word(rungs, count)

array share[count]
do for [i = 1:count] {
    stats table using (log(column('floor') / column(word(rungs, i)))) nooutput
    share[i] = 100 * exp(STATS_mean)
}

names = names_in(ARG5)
peers = has(step) ? peers_in(names) : ''
peer_share = NaN
if (peers ne '') {
    stats ARG5 using (log(column(step) / fastest(peers))) nooutput
    peer_share = share[count] * exp(STATS_mean)
}

eval canvas(480, 200 + 36 * count)
set title sprintf("S%s, file by file\non an %s", caption(step)[2:], gpu) noenhanced font ',16'
set xlabel "mean speed, as a share of the floor's"
set format x '%g%%'
set xtics 25
larger(a, b) = b > a ? b : a
right = 1.2 * larger(larger(100, share[count]), peer_share)
set xrange [0:right]
set yrange [0.4:count + 0.6]
set ytics () scale 0 noenhanced
file(name) = name eq step ? 'kernel.cu' : name eq 'baseline' ? 'baseline.cu' : name[8:].'.cu'
do for [i = 1:count] { set ytics add (file(word(rungs, i)) i) }
set grid noytics
set bmargin 5.5
set key at screen 0.5, character 0.4 center bottom vertical maxrows 1 Left reverse samplen 2

edge(i) = i == 1 ? 0.4 : count + 0.6
peer = words(peers) == 1 ? caption(word(peers, 1)) : 'best peer'
plot share using ($2 / 2):1:($2 / 2):(0.3):($1 == 1 ? 0x999999 : $1 == count ? 0x0072b2 : 0x56b4e9) \
        with boxxyerror linecolor rgb variable, \
    share using (100):(edge($1)) with lines dashtype 2 linewidth 1.5 linecolor '#000000' title 'floor', \
    for [i = 1:(peers ne '')] share using (peer_share):(edge($1)) with lines linewidth 2.5 linecolor rgb RED \
        title sprintf('%s, %.0f%%', peer, peer_share), \
    share using (right):1:(sprintf($2 < 9.95 ? '%.1f%%' : '%.0f%%', $2)) with labels right
