// A CSV file in memory. Each cell keeps its bytes, so that the file can be written back as it was.
#ifndef TABLE_H
#define TABLE_H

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

struct table {
    struct row *rows;
    size_t count;
    char separator;
    size_t open_quote; // the line of a quote that is never closed, or 0
};

#define BOM "\xef\xbb\xbf"

// The whole file, to be freed. Messages call it `name`.
char *read_file(const char *path, const char *name);
const char *after_bom(const char *text);

struct table table_read(const char *text, char separator);
void table_free(const struct table *table);

// "" if the row has no such column.
const char *row_text(const struct row *row, size_t column);

// `text` needs no quotes, but gets them if the cell had them.
void row_set(struct row *row, size_t column, const char *text);
void row_write(FILE *to, const struct row *row, char separator);

// Ends the program if there is no memory.
void *resize(void *memory, size_t count, size_t size);

#endif
