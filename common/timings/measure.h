// The measures that a table or a figure can show: NAME, NAME:GB/s, NAME:floor, NAME:over:RIVALS
// and NAME:COLUMN.
#ifndef TIMINGS_MEASURE_H
#define TIMINGS_MEASURE_H

#include "request.h"

struct measure {
    enum { COLUMN, RATE, SHARE_OF_FLOOR, SPEEDUP } kind;
    struct words name, column, rivals;
};

struct measure measure_read(const struct request *request, const char *text);

struct words measure_heading(const struct measure *measure);
const char *measure_unit(const struct measure *measure);

// The value at one shape, as the guide shows it, or "not timed".
struct words measure_at(const struct request *request, const struct measure *measure,
                        const char *shape);

// The request's summary over its shapes. With no summary there must be just one shape.
struct words measure_summary(const struct request *request, const struct measure *measure);

// A cell's text as the guide shows it, and the unit of a column, which may be "".
struct words shown(const struct table *table, const char *column, const char *text);
const char *unit_of(const char *column);

#endif
