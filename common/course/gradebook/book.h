// What the rows and columns of a platform's gradebook mean.
#ifndef BOOK_H
#define BOOK_H

#include "csv/csv.h"

#define DIGITS "0123456789"

enum role { OTHER, CANVAS_ID, MOODLE_ID, LOGIN, FULL_NAME, FIRST_NAME, LAST_NAME, GROUP };

struct book {
    struct csv csv;
    size_t header;    // the row; what stands above it is no part of the export
    enum role *roles; // of each column of the header
    size_t column;    // where the marks go
};

enum role role_of(const char *title);

// Returns false if the text has no header that names students. Messages call the file `name`.
bool book_read(struct book *book, const char *text, const char *name);

// The column whose title is `wanted`. If that is "", the only assignment. Ends the program if there
// is no single such column.
size_t book_choose_column(const struct book *book, const char *name, const char *wanted);

const struct row *book_header(const struct book *book);

// The first cell of the row that has this role and is not empty, or "".
const char *book_text(const struct book *book, size_t row, enum role role);
bool is_student(const struct book *book, size_t row);

// What the platform marks this assignment out of, or 0 if it does not say.
double book_maximum(const struct book *book);

#endif
