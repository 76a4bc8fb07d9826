// Text and lists of text, for programs that run for a moment, so nothing is ever freed. A function
// that cannot do its work calls `die`.
#pragma once

#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Prints the message and exits with status 2.
#define die(...) errx(2, __VA_ARGS__)

// As calloc and reallocarray.
void *zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

// The whole of a text file. Messages call it `name`.
char *read_file(const char *path, const char *name);

// What printf would print.
__attribute__((format(printf, 1, 2))) char *words(const char *format, ...);

// "1 lane", "2 lanes", "2 passes".
char *counted(size_t count, const char *noun);

// At most `bytes` from the start of `text`, and never a part of a UTF-8 character.
char *first_part(const char *text, size_t bytes);

// A pattern is an extended regular expression, as a string literal, and ignores letter case.
// `replaced` changes every match, and none of them may be empty.
bool matches(const char *text, const char *pattern);
char *replaced(const char *text, const char *pattern, const char *with);

// As it must be written in HTML or SVG, in an element or in an attribute.
char *escaped(const char *text);

bool same(const char *a, const char *b);
bool is_digits(const char *text);

// Whether it is one of the `choices`, which have spaces between them.
bool is_among(const char *word, const char *choices);

struct list {
    const char **items;
    size_t count;
};

void append(struct list *list, const char *text);
void append_once(struct list *list, const char *text);
bool has(struct list list, const char *text);

// Where the text is in the list, or `count` if it is not there.
size_t position(struct list list, const char *text);

// The parts between the separators, without the spaces around them. Empty parts count too.
struct list split(const char *text, const char *separators);
