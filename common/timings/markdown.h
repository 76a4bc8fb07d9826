// What the guide's directives `figure`, `table` and `pivot` stand for, on standard output.
#ifndef TIMINGS_MARKDOWN_H
#define TIMINGS_MARKDOWN_H

#include "request.h"

void print_figure(const struct request *request);
void print_table(const struct request *request);
void print_pivot(const struct request *request);

#endif
