# A step over the faster library on random shapes: a point for each, placed by its rows and columns.
call 'plots/style.gp' ARG1 ARG2 ARG3
first = has('cublas') ? 'cublas' : has('torch') ? 'torch' : 'cub'
only_vectors = system("sed '1d; /^.1x/d' '".table."'") eq ''
if (!has(first) || only_vectors) { exit }
eval canvas(860, 760)

step = word(names, 1)
peers = peers_in(names)
peer = words(peers) == 1 ? caption(first) : first eq 'cub' ? "CUB's faster scan" : 'the best peer'
over(name) = fastest(peers) / column(name)
digits(ratio) = sprintf(ratio < 0.01 ? '%.3f' : '%.2f', ratio)
stats table using (log(over(step))) nooutput
set title sprintf("S%s over %s on an %s\n%d random shapes: geometric mean %.2fx, worst %sx", \
    caption(step)[2:], peer, gpu, STATS_records, exp(STATS_mean), digits(exp(STATS_min))) \
    noenhanced font ',16'

# The first column is a shape, such as 986x291, under the heading 'down'.
rows(shape) = shape eq 'down' ? NaN : real(shape[1:strstrt(shape, 'x') - 1])
cols(shape) = shape eq 'down' ? NaN : real(shape[strstrt(shape, 'x') + 1:])
set logscale xy 2
set xrange [0.5:2**28]
set yrange [0.5:2**28]
set xtics 1, 8
set ytics 1, 8
set format xy '2^{%L}'
set xlabel 'columns'
set ylabel 'rows'
set grid xtics ytics

set logscale cb 2
set cbrange [0.25:4]
set cbtics ('1/4 or less' 0.25, '1/2' 0.5, '1' 1, '2' 2, '4 or more' 4)
set cblabel 'speedup' offset -3, 0
set rmargin at screen 0.82
set palette defined (0 RED, 1 ORANGE, 2 '#f7f7f7', 3 SKY, 4 BLUE)

set key top right Left reverse samplen 2
plot table using (cols(strcol(1))):(rows(strcol(1))):(over(step)) with points pointtype 7 pointsize 1.5 palette, \
    '' skip 1 using (cols(strcol(1))):(rows(strcol(1))) with points pointtype 6 pointsize 1.5 linecolor rgb GREY, \
    '' using (cols(strcol(1))):(log(over(step)) == STATS_min ? rows(strcol(1)) : NaN) \
        with points pointtype 4 pointsize 2 linewidth 1.5 linecolor '#000000' title 'the worst case'
