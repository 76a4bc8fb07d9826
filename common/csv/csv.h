// A CSV file in memory. Each cell keeps its bytes, so that the file can be written back as it was.
// The programs that read one are short, and hold it until they end.
#ifndef CSV_H
#define CSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct cell {
    char *raw;  // as in the file
    char *text; // without its quotes, and without the spaces around it
};

struct row {
    struct cell *cells;
    size_t count;
    size_t line;
    const char *ending;
};

struct csv {
    struct row *rows;
    size_t count;
    char separator;
    bool has_bom;
    size_t open_quote; // the line of a quote that is never closed, or 0
};

// The whole file. Messages call it `name`.
char *read_file(const char *path, const char *name);

struct csv csv_read(const char *text, char separator);
void csv_need_closed_quotes(const struct csv *csv, const char *name);
void csv_write(FILE *to, const struct csv *csv, size_t first_row);

// "" if the row has no such column.
const char *row_text(const struct row *row, size_t column);

// `text` needs no quotes, but gets them if the cell had them.
void row_set(struct row *row, size_t column, const char *text);

// Ends the program if there is no memory.
void *resize(void *memory, size_t count, size_t size);

#endif
