// What the rows and columns of a platform's gradebook mean.
#pragma once

#include "csv/csv.h"

enum role { OTHER, CANVAS_ID, MOODLE_ID, LOGIN, FULL_NAME, FIRST_NAME, LAST_NAME, GROUP };

struct student {
    struct row *row;
    const char *as[GROUP + 1]; // the first cell of each role that is not empty, or ""

    // For match.c, which finds the work that is theirs.
    struct list keys, groups, plain_groups;
    size_t claims;
    const char *total;
};

extern struct book {
    struct csv csv;
    struct row *header; // what stands above it is no part of the export
    enum role *roles;   // of each column of the header
    struct student *students, *end;
} book;

enum role role_of(const char *title);

// Returns false if the text has no header that names students. Messages call the file `name`.
bool read_book(const char *text, const char *name);

// The column whose title is `wanted`. If that is "", the only assignment. Ends the program if there
// is no single such column.
size_t choose_column(const char *name, const char *wanted);

// What the platform marks this assignment out of, or 0 if it does not say.
double maximum_of(size_t column);

// Prints a line of the report: what it says, and the student whom it is about.
void report(const struct student *student, const char *what);

// Sets each student's claims and total from the TOTALS of gradebook.sh, and reports the rest.
void match_work(struct csv totals);
