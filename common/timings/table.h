// Reads the CSV files of `make bench`, also after a spreadsheet has saved them again.
#ifndef TIMINGS_TABLE_H
#define TIMINGS_TABLE_H

#include "list.h"

#include <stdbool.h>

// One line of a file. Its cells are in the order of the table's columns; later ones may be absent.
struct record {
    const struct strings *columns;
    struct strings cells;
};

// The records of one or more files. Besides their columns there is "shape", such as 1x1024.
struct table {
    const char *path; // of the last file, for messages
    struct strings columns;
    struct record *records;
    size_t count;
    bool has_matrix; // some record has more than one row
};

// Adds a file to the table, or dies with a message that names the line.
void table_read(struct table *table, const char *path);

bool has_column(const struct table *table, const char *column);

// Whether these are times, and not all on one kind of data. Files of version 1 name no kind.
bool has_several_kinds_of_data(const struct table *table);

// Dies unless the table has that column.
void need_column(const struct table *table, const char *column);

// "" if the record has no such cell. A number is spelt plainly, with no separators.
const char *cell(const struct record *record, const char *column);
double number_in(const struct record *record, const char *column);

#endif
