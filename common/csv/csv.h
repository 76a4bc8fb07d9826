// A CSV file in memory. Each cell keeps its bytes, so that the file can be written back as it was.
#pragma once

#include "words/words.h"

struct cell {
    const char *raw;  // as in the file
    const char *text; // without its quotes, and without the spaces around it
};

struct row {
    struct cell *cells;
    size_t count;
    size_t line;
    const char *ending;
};

struct csv {
    struct row *rows, *end;
    char separator;
    bool has_bom;
    size_t open_quote; // the line of a quote that is never closed, or 0
};

struct csv csv_read(const char *text, char separator);
void csv_need_closed_quotes(const struct csv *csv, const char *name);
void csv_write(FILE *to, const struct csv *csv, const struct row *first);

// "" if the row has no such column.
const char *row_text(const struct row *row, size_t column);

// `text` needs no quotes, but gets them if the cell had them.
void row_set(struct row *row, size_t column, const char *text);
