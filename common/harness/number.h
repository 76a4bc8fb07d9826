// Whole numbers as people type them and like to read them.
#pragma once

#include <stdint.h>

// Reads 2500, 1e6, 2.5e3, 2^20, 1,000,000 or 1_000_000, or ends the program. The message puts
// `lead` before the text, as in "--n " or "MAX_N=".
uint64_t read_number(const char *lead, const char *text, uint64_t least, uint64_t most);

// A string that can be returned by value. It lasts to the end of the expression that made it.
struct text {
    char s[160];
};

__attribute__((format(printf, 1, 2))) struct text text_of(const char *format, ...);

// 1000000 as "1,000,000".
struct text grouped(uint64_t value);
