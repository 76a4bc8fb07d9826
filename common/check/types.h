// Arrays whose element type is known only when the program runs.
#ifndef TYPES_H
#define TYPES_H

#include "function.h"

#include <stddef.h>

struct type {
    const char *name, *in_cuda;
    size_t bytes;
    double most;     // the largest value that the data may have
    double roundoff; // the relative error of one rounding to 16 bits; else 0
};

extern const struct type types[CHECK_TYPES];

static inline bool is_integer(enum check_type type)
{
    return type >= CHECK_INT;
}

double load(enum check_type type, const void *array, size_t i);
void store(enum check_type type, void *array, size_t i, double value);

#endif
