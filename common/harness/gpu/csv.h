// Timings as CSV. docs/measuring.md describes the columns.
#ifndef CSV_H
#define CSV_H

#include "timing.h"

void print_csv_header(FILE *to);

// Prints nothing for an entry that was wrong. `commit` may be empty.
void print_csv_row(FILE *to, const struct entry *entry, const struct problem *problem,
                   const struct trial *trial, const char *commit, int cccl);

#endif
