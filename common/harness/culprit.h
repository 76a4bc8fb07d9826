// Which element of the input a wrong answer comes from.
#ifndef CULPRIT_H
#define CULPRIT_H

#include "check.h"

// As in "element 2499 is missing from the sum". Empty if no one element is shown to be the cause.
struct text find_culprit(const struct step *step, const struct trial *trial, unsigned data,
                         uint64_t seed);

#endif
