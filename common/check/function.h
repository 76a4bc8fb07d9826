// The user's function, as the compiler describes it. This is compiled together with the user's
// file, so every name here starts with check_.
#pragma once

#include <stdbool.h>

// The integers are in a row, and those without a sign come last.
enum check_type {
    CHECK_NONE,
    CHECK_STREAM,
    CHECK_FLOAT,
    CHECK_DOUBLE,
    CHECK_HALF,
    CHECK_BF16,
    CHECK_INT,
    CHECK_LONG,
    CHECK_BYTE,
    CHECK_UNSIGNED,
    CHECK_SIZE,
    CHECK_TYPES
};

enum { CHECK_MOST = 16 }; // parameters

struct check_value {
    void *pointer;
    double number;
};

struct check_function {
    const char *name;
    unsigned count;
    struct check_parameter {
        enum check_type type; // of a number, or of an array's elements
        bool is_array, is_const;
    } parameter[CHECK_MOST];
    enum check_type result;
    double (*call)(const struct check_value *values, const unsigned *order);
};
