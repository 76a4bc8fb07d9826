// The parts of the one reader of recorded timings. docs/writing.md describes what it can be asked.
#pragma once

#include "words/words.h"

// table.c reads the CSV files of `make bench`, also after a spreadsheet has saved them again.

struct record {
    struct list cells; // in the order of the table's columns; later ones may be absent
    bool is_left_out;  // by the request
};

// The records of all the files. Besides their columns there is "shape", such as 1x1024.
extern struct table {
    const char *path; // of the last file, for messages
    struct list columns;
    struct record *records;
    size_t count;
    bool has_matrix;   // some record has more than one row
    struct list kinds; // of data that were timed. Files of version 1 name none
} table;

void read_table(const char *path);
bool has_column(const char *column);

// "" if the record has no such cell. A number is spelt plainly, with no separators.
const char *cell(const struct record *record, const char *column);
double number_in(const struct record *record, const char *column);

// request.c reads what is asked for, and finds the records that it means.

extern struct request {
    struct list asked;   // measures, or the columns of a pivot
    const char *summary; // "mean", "min", "max" or ""
} request;

void read_request(const char *text);

// Prints the message and the name of the file, and exits.
_Noreturn void refuse(const char *message);
void need_column(const char *column);

// A value from a request, as that column of the table spells it.
const char *spelt(const char *column, const char *text);

// A key is a record's values in some columns, with tabs between them. The columns are named as in
// "shape,data". The keys come in the order that they were chosen, or else in that of the file.
struct list keys_of(const char *columns);

// The last record with that key, or NULL. If it `must_be_alone`, a second one is an error.
const struct record *record_with(const char *columns, const char *key, bool must_be_alone);

// The columns that tell one row of a table from the next: "shape" or "shape,data".
const char *row_columns(void);

// measure.c works out NAME, NAME:GB/s, NAME:floor, NAME:over:RIVALS and NAME:COLUMN.

struct measure {
    enum { COLUMN, RATE, SHARE_OF_FLOOR, SPEEDUP } kind;
    const char *name, *column, *rivals;
};

struct measure read_measure(const char *text);

// As the guide shows them: the value in one row, and the request's summary of all the rows.
const char *measure_at(struct measure measure, const char *row);
const char *measure_summary(struct measure measure);

// A cell as the guide shows it, and the unit of a column, which may be "".
const char *shown(const char *column, const char *text);
const char *unit_of(const char *column);

// Puts commas in the digits that the text starts with: 1,048,576.
const char *grouped(const char *text);

// markdown.c prints what the guide's directives stand for.

void print_figure(void);
void print_table(void);
void print_pivot(void);
