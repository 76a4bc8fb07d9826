// Whether a row of the gradebook is the student who handed in some work, or is in their group.
#ifndef MATCH_H
#define MATCH_H

#include "book.h"

// `key` is "canvas:ID", "moodle:ID", "login:USERNAME, NUMBER OR ADDRESS" or "folder:ANY OF THESE,
// OR A NAME".
bool matches(const struct book *book, size_t row, const char *key);

// The row's group, if that is what a download calls `name`, or else NULL. Platforms leave signs out
// of the names of files, so only letters and digits count, unless `exactly` is set.
const char *group_called(const struct book *book, size_t row, const char *name, bool exactly);

// Whether `name`, from a download, could stand for the row's student. A group's name does not.
bool could_be_called(const struct book *book, size_t row, const char *name);

// Whether a spreadsheet has rounded a long number, as in 1.23457E+11.
bool is_rounded(const char *text);

#endif
