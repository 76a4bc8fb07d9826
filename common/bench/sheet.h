// One CSV of the benchmark. It is always a new file: plots/record moves it into its set.
#ifndef SHEET_H
#define SHEET_H

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

struct bench {
    const char *folder, *commit;
    uint64_t shape_seed;
};

struct sheet {
    FILE *file;
    char path[PATH_MAX];
};

// FOLDER/<name><suffix>.csv
struct sheet sheet_open(const struct bench *bench, const char *name, const char *suffix);
void sheet_close(const struct sheet *sheet);

#endif
