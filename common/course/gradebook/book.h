// What the rows and columns of a platform's gradebook mean.
#ifndef BOOK_H
#define BOOK_H

#include "table.h"

enum role { OTHER, CANVAS_ID, MOODLE_ID, LOGIN, FULL_NAME, FIRST_NAME, LAST_NAME };

struct book {
    struct table table;
    size_t header;    // the row; what stands above it is no part of the export
    enum role *roles; // of each column of the header
    size_t column;    // where the marks go
};

// `column` is the title of the column for the marks, or "". Messages call the file `name`.
// Ends the program if there is no header, or no single column for the marks.
struct book book_read(const char *text, const char *name, const char *column);
void book_free(const struct book *book);

// The first cell of the row that has this role and is not empty, or "".
const char *book_text(const struct book *book, size_t row, enum role role);
bool is_student(const struct book *book, size_t row);

// What the platform marks this assignment out of, or 0 if it does not say.
double book_maximum(const struct book *book);

#endif
