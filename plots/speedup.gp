# Steps 02 to 09, over the step before and over step 01, at a small and at the largest n.
call 'plots/style.gp' ARG1 ARG2 ARG3
eval canvas(860, 560)
stats table using 'down' nooutput
sizes = sprintf('%.0f %.0f', STATS_max < 2**14 ? STATS_max : 2**14, STATS_max)

ideas = '"bounds fix" "sequential addressing" "unrolled warp" "many per thread" shuffle \
    "single pass" "vector loads" "no fences"'
step(k) = sprintf('step%02d', k)
set ytics () scale 0
do for [k = 2:9] { set ytics add (sprintf('%02d %s', k, word(ideas, k - 1)) k) }
set yrange [9.6:1.4]
set grid noytics xtics
set format x '%gx'
set xtics 1
set xlabel 'speedup'
set key at screen 0.02, 0.02 left bottom Left reverse samplen 1.5

set multiplot layout 1, 2 margins 0.24, 0.97, 0.16, 0.86 spacing 0.04 \
    title 'The dot product, step by step, on an '.gpu noenhanced font ',17'
do for [n in sizes] {
    over(k, j) = column('down') == n + 0 ? column(step(j)) / column(step(k)) : NaN
    stats [*:*] [*:*] table using (over(9, 1)) nooutput
    set xrange [0:1.25 * STATS_max]
    set title sprintf('n = 2^{%.0f}', log(n) / log(2))
    set arrow 1 from 1, graph 0 to 1, graph 1 nohead front dashtype 3 linecolor '#000000'
    plot for [k = 2:9] for [bar = 0:1] \
            table using (x = over(k, bar ? 1 : k - 1), x / 2):(k - 0.19 + 0.38 * bar):(x / 2):(0.17) \
            with boxxyerror linecolor rgb (bar ? BLUE : ORANGE) \
            title (k > 2 ? '' : bar ? 'over step 01' : 'over the step before'), \
        for [k = 2:9] for [bar = 0:1] \
            table using (x = over(k, bar ? 1 : k - 1), x < 1 ? 1 : x):(k - 0.19 + 0.38 * bar):(sprintf('%.2f', x)) \
            with labels left offset 0.4, 0.05 font ',12'
    unset ytics
    unset key
}
unset multiplot
