// What the program prints, on standard output.
#ifndef TIMINGS_PRINT_H
#define TIMINGS_PRINT_H

#include "request.h"

// What the guide's directives `figure`, `table` and `pivot` stand for.
void print_figure(const struct request *request);
void print_table(const struct request *request);
void print_pivot(const struct request *request);

// For plots/draw: the name of the GPU, or nothing if there are no records.
void print_gpu(const struct table *table);

// `request` is "DOWN ACROSS VALUE [DATA]". Prints a row for each value of the column DOWN and a
// column for each value of ACROSS, in the order that they first appear. The columns "down" and
// "bytes" come first, and what was not measured is NaN. DATA keeps only the records whose kind of
// data has that word in it.
void print_plot_data(const struct table *table, const char *request);

#endif
