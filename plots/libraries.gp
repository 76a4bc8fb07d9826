# Step 09 over the fastest call of the libraries at each n, and the most that the floor allows.
call 'plots/style.gp' ARG1 ARG2 ARG3
if (!has('cublas') && !has('cub')) { exit }
eval canvas(860, 440)

peers = peers_in(names)
over(name) = fastest(peers) / column(name)
stats table using (log(over('step09'))) nooutput

eval length_axis
set title sprintf("Step 09 over %s on an %s\ngeometric mean %.2fx", \
    !has('cub') ? 'cuBLAS' : !has('cublas') ? 'CUB' : 'the fastest of cuBLAS and CUB', gpu, exp(STATS_mean)) \
    noenhanced font ',16'
set ylabel 'speedup'
set format y '%.1fx'
set autoscale xfix
set offsets graph 0.04, graph 0.04, 0.05, 0.1
set key top right Left reverse
set arrow from graph 0, first 1 to graph 1, first 1 nohead linecolor '#000000'
plot table using 'down':(over('floor')) with lines dashtype 2 linewidth 2 linecolor rgb GREY title 'read floor', \
    '' using 'down':(over('step09')) with linespoints linewidth 2.5 pointtype 7 pointsize 0.8 linecolor rgb BLUE title 'step 09', \
    '' using 'down':(over('step09')):(sprintf('%.2f', over('step09'))) with labels offset 0, -1 font ',12'
