// Whether a row of the gradebook is the student who handed in some work.
#ifndef MATCH_H
#define MATCH_H

#include "book.h"

// `key` is "canvas:ID", "moodle:ID", "login:USERNAME, NUMBER OR ADDRESS" or "folder:ANY OF THESE,
// OR A NAME".
bool matches(const struct book *book, size_t row, const char *key);

// Whether a spreadsheet has rounded a long number, as in 1.23457E+11.
bool is_rounded(const char *text);

#endif
