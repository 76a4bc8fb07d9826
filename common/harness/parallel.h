// Loops over large arrays on the host, shared among its cores.
#pragma once

#include "problem.h"

// Does the trips from `first` up to `end`. The result must not depend on where the loop is cut.
typedef void loop_part(size_t first, size_t end, const void *context);

// A loop of `trips` trips, which together visit `elements` elements. A short one starts no thread.
void in_parallel(size_t trips, size_t elements, loop_part *part, const void *context);

// The context of a loop that fills a sample, or works out its answer.
struct sample_work {
    void (*on_row)(const struct sample_work *work, size_t row); // only for for_each_row
    const struct sample *sample;
    struct random random;
    struct expected *want;
};

// Calls work.on_row for each row of a matrix.
void for_each_row(size_t rows, size_t cols, struct sample_work work);

void copy_in_parallel(void *to, const void *from, size_t bytes);
