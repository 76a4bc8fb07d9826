// What the search found, in words.
#ifndef VERDICT_H
#define VERDICT_H

#include "harness/status.h"

#include <stdbool.h>

// Measures a function that is right, and ends with a line that starts with Right or Wrong.
// `command` is the user's own, without a size.
enum status give_verdict(const char *command, bool is_strict);

#endif
