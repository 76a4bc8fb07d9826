// What a directive of the guide asks for, and which records it chooses. See docs/writing.md.
#ifndef TIMINGS_REQUEST_H
#define TIMINGS_REQUEST_H

#include "table.h"
#include "words/words.h"

enum summary { NO_SUMMARY, MEAN, LEAST, GREATEST };

struct request {
    const struct table *table;
    struct strings asked;   // measures, or the columns of a pivot
    struct strings *chosen; // for each column of the table, the values to keep; none means all
    double min_side;        // shapes with fewer rows or columns than this are left out
    enum summary summary;
};

struct request request_read(const struct table *table, const char *text);

// Prints the message and the name of the file, and exits.
_Noreturn void refuse(const struct request *request, struct words message);

bool is_kept(const struct request *request, const struct record *record);

// The record's values in those columns. Both lists have commas between their members.
struct words key_of(const struct request *request, const struct record *record,
                    const char *columns);

// The values that the columns take: in the order that they were chosen, or else that of the file.
struct strings keys_of(const struct request *request, const char *columns);

// The columns that tell one row of a table from the next: "shape", or "shape,data" if the records
// that are kept were timed on several kinds of data.
const char *row_columns(const struct request *request);

// The record of NAME or NAME@COLUMN=VALUE in the row with that key, or NULL if it was not timed.
const struct record *record_of(const struct request *request, const char *name, const char *row);

#endif
