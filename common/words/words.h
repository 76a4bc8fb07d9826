// For the programs that make the guide: short pieces of text, passed by value, and giving up.
#ifndef WORDS_H
#define WORDS_H

#include <stddef.h>

struct words {
    char s[512];
};

// As printf. Text that is too long is cut.
struct words words(const char *format, ...) __attribute__((format(printf, 1, 2)));

// "1 lane", "2 lanes", "2 passes".
struct words counted(size_t count, const char *noun);

// At most `bytes` from the start of `text`, and never a part of a UTF-8 character.
struct words first_part(const char *text, size_t bytes);

// Prints the message and exits with status 2.
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Returns `pointer`, the result of an allocation, or dies if that failed.
void *allocated(void *pointer) __attribute__((returns_nonnull));

#endif
