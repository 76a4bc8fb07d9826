// Numbers as a spreadsheet may have written them, and as the guide shows them.
#ifndef TIMINGS_NUMBERS_H
#define TIMINGS_NUMBERS_H

#include "words/words.h"

// Rewrites the cell plainly if its column holds numbers: "1,024" becomes 1024. Returns NULL, or
// why the cell cannot be trusted.
const char *make_plain(const char *column, struct words *cell);

// Puts commas in the digits that the text starts with: 1,048,576.
struct words grouped(const char *text);

// About three significant digits, and never fewer than the whole part has.
struct words rounded(double x);

#endif
