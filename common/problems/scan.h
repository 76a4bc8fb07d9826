// What the prefix sums of a vector share with those of a matrix's rows.
#pragma once

#include "floats.h"

enum { SPIKED = 2 }; // takes SIGNED's place, which moves to the end

void scan_fill(const struct sample *sample, struct random *random);
void scan_reference(const struct sample *sample, struct expected *want);
