// A growing list of strings, which it owns.
#ifndef TIMINGS_LIST_H
#define TIMINGS_LIST_H

#include <stddef.h>

struct strings {
    char **list;
    size_t count;
};

void strings_add(struct strings *strings, const char *text);
// The position of the text, or `count` if it is not there.
size_t strings_find(const struct strings *strings, const char *text);
// Adds the text unless it is there, and returns its position.
size_t strings_add_once(struct strings *strings, const char *text);
struct strings strings_split(const char *text, const char *separators);
void strings_free(struct strings *strings);

#endif
