# The dot product's bandwidth against n: some of the steps, the libraries and the floor.
call 'plots/style.gp' ARG1 ARG2 ARG3
eval canvas(520, 400)
eval length_axis
set title 'Dot product bandwidth on an '.gpu noenhanced font ',14'
set xtics 1024, 16
set ylabel 'GB/s'
set yrange [0:*]
set key top left Left reverse samplen 2 font ',13'

peers = peers_in(names)
speed(name) = column('bytes') / column(name) / 1000
plot table using 'down':(speed('floor')) with lines dashtype 2 linewidth 2 linecolor '#000000' title 'read floor', \
    '' using 'down':(speed('step09')) with linespoints linewidth 2.5 pointtype 7 pointsize 0.7 linecolor rgb BLUE title 'step 09', \
    for [name in peers] '' using 'down':(speed(name)) with linespoints linewidth 1.5 \
        pointtype marker(name) pointsize 0.7 linecolor rgb colour(name) title caption(name), \
    for [i = 1:3] '' using 'down':(speed(word('step05 step03 step01', i))) with linespoints linewidth 1.5 \
        pointtype 14 - 2 * i pointsize 0.8 linecolor rgb word('"'.GREY.'" "'.PINK.'" "'.RED.'"', i) \
        title caption(word('step05 step03 step01', i))
