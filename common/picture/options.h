// The view and the options of one panel, as in "tree show=1-6". docs/writing.md describes them.
#ifndef PICTURE_OPTIONS_H
#define PICTURE_OPTIONS_H

#include "words/words.h"

#include <stdbool.h>

enum { MAX_OPTIONS = 16 };

struct options {
    char *copy; // of the text; the other fields point into it
    const char *view;
    const char *names[MAX_OPTIONS], *values[MAX_OPTIONS];
    size_t count;
};

struct options options_read(const char *text);
void options_free(struct options *options);

// The option's value, or NULL if it was not given.
const char *option(const struct options *options, const char *name);

bool option_is(const struct options *options, const char *name, const char *value);

// Dies unless the option is absent, or is a whole number that is at least `least`.
long option_number(const struct options *options, const char *name, long absent, long least);

#endif
