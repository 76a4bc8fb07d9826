// A trace holds no values. The option values=3,1,4 supplies some for the first row of a tree, and
// this works out the rest: each value is the sum of its sources, or with combine=max the largest.
#ifndef PICTURE_EXAMPLE_H
#define PICTURE_EXAMPLE_H

#include "flow.h"

// Sets the value of every node. Returns false if the options give no values.
bool example_work_out(struct flow *flow, const struct options *options);

struct words example_text(double value);

// A sentence that shows one thread's work in the row, or nothing if no thread combines two values.
struct words example_sentence(const struct row *row, const struct options *options);

#endif
