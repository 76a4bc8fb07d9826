#include "measure.h"

#include "harness/change.h"
#include "numbers.h"

#include <stdlib.h>
#include <string.h>

struct value {
    bool is_timed;
    bool is_unchanged; // a speedup that cannot be told from 1
    double number;
    struct words text; // for a column: as the file has it
};

static bool is_time(const char *column)
{
    const size_t length = strlen(column);
    return length > 3 && strcmp(column + length - 3, "_us") == 0;
}

const char *unit_of(const char *column)
{
    return is_time(column)                     ? "µs"
           : strcmp(column, "error_ulps") == 0 ? "ulps"
           : strcmp(column, "cycles") == 0     ? "cycles"
                                               : "";
}

static struct words shown_shape(const struct table *table, const char *shape)
{
    const size_t length = strcspn(shape, "x");
    const char *const cols = shape + length + (shape[length] == 'x');
    if (table->has_matrix)
        return words("%s × %s", grouped(first_part(shape, length).s).s, grouped(cols).s);
    const double n = strtod(cols, NULL);
    return n > 1000 && ldexp(1, ilogb(n)) == n ? words("2<sup>%d</sup>", ilogb(n)) : grouped(cols);
}

struct words shown(const struct table *table, const char *column, const char *text)
{
    if (strcmp(column, "shape") == 0)
        return shown_shape(table, text);
    if (is_time(column) || (strcmp(column, "error_ulps") == 0 && *text >= '0' && *text <= '9'))
        return rounded(strtod(text, NULL));
    const bool is_label =
        strstr(" gpu driver toolkit commit cccl ", words(" %s ", column).s) != NULL;
    return is_label ? words("%s", text) : grouped(text);
}

static const char *cost_column(const struct table *table)
{
    return has_column(table, "cycles") ? "cycles" : "median_us";
}

// A count of cycles has no spread.
static struct spread cost_of(const struct table *table, const struct record *record)
{
    const double cost = number_in(record, cost_column(table));
    if (has_column(table, "cycles"))
        return (struct spread){cost, cost, cost};
    return (struct spread){cost, number_in(record, "lower_us"), number_in(record, "upper_us")};
}

struct measure measure_read(const struct request *request, const char *text)
{
    const struct table *const table = request->table;
    struct strings parts = strings_split(text, ":");
    const char *const how = parts.count > 1 ? parts.list[1] : cost_column(table);
    struct measure measure = {.name = words("%s", parts.count > 0 ? parts.list[0] : "")};
    if (has_column(table, how)) {
        measure.kind = COLUMN;
        measure.column = words("%s", how);
    } else if (strcmp(how, "over") == 0 && parts.count == 3) {
        measure.kind = SPEEDUP;
        measure.rivals = words("%s", parts.list[2]);
    } else if (strcmp(how, "floor") == 0 && has_column(table, "bytes")) {
        measure.kind = SHARE_OF_FLOOR;
        measure.rivals = words("floor");
    } else if (strcmp(how, "GB/s") == 0 && has_column(table, "bytes")) {
        measure.kind = RATE;
    } else {
        refuse(request, words("no measure %s", how));
    }
    strings_free(&parts);
    return measure;
}

const char *measure_unit(const struct measure *measure)
{
    return measure->kind == RATE ? "GB/s" : unit_of(measure->column.s);
}

static struct words listed(const char *rivals)
{
    struct strings names = strings_split(rivals, ",");
    struct words list = words("%s", names.count > 1 ? "the faster of " : "");
    if (names.count > 2)
        list = words("the fastest of ");
    for (size_t i = 0; i < names.count; i++) {
        const char *const separator = i + 1 < names.count ? ", " : " and ";
        list = words("%s%s%s", list.s, i > 0 ? separator : "", names.list[i]);
    }
    strings_free(&names);
    return list;
}

struct words measure_heading(const struct measure *measure)
{
    const char *const text = measure->name.s, *const at = strchr(text, '@');
    const struct words name =
        at == NULL ? measure->name : words("%.*s at %s", (int)(at - text), text, at + 1);
    if (measure->kind == SHARE_OF_FLOOR)
        return words("%s, share of floor", name.s);
    if (measure->kind == SPEEDUP)
        return words("speedup of %s over %s", name.s, listed(measure->rivals.s).s);
    const char *const unit = measure_unit(measure);
    return words("%s (%s)", name.s, *unit != '\0' ? unit : measure->column.s);
}

static const struct record *fastest(const struct request *request, const char *rivals,
                                    const char *shape)
{
    const struct table *const table = request->table;
    struct strings names = strings_split(rivals, ",");
    const struct record *best = NULL;
    for (size_t i = 0; i < names.count; i++) {
        const struct record *const record = record_of(request, names.list[i], shape);
        if (record != NULL &&
            (best == NULL || cost_of(table, record).median < cost_of(table, best).median))
            best = record;
    }
    strings_free(&names);
    return best;
}

static struct value value_at(const struct request *request, const struct measure *measure,
                             const char *shape)
{
    const struct record *const record = record_of(request, measure->name.s, shape);
    if (record == NULL)
        return (struct value){.is_timed = false};
    if (measure->kind == COLUMN) {
        const char *const text = cell(record, measure->column.s);
        return (struct value){
            .is_timed = *text != '\0', .number = strtod(text, NULL), .text = words("%s", text)};
    }
    const struct spread cost = cost_of(request->table, record);
    if (measure->kind == RATE)
        return (struct value){.is_timed = true,
                              .number = number_in(record, "bytes") / cost.median / 1000};
    const struct record *const rival = fastest(request, measure->rivals.s, shape);
    if (rival == NULL)
        return (struct value){.is_timed = false};
    const struct spread rival_cost = cost_of(request->table, rival);
    return (struct value){.is_timed = true,
                          .is_unchanged = !is_measurable_change(cost, rival_cost),
                          .number = rival_cost.median / cost.median};
}

static struct words worded(const struct table *table, const struct measure *measure,
                           struct value value)
{
    if (!value.is_timed)
        return words("not timed");
    if (measure->kind == COLUMN)
        return shown(table, measure->column.s, value.text.s);
    if (measure->kind == RATE)
        return grouped(words("%.0f", value.number).s);
    if (measure->kind == SHARE_OF_FLOOR)
        return words("%.0f%%", 100 * value.number);
    if (value.is_unchanged)
        return words("no measurable change");
    return value.number < 0.01 ? words("%.3f×", value.number)
                               : words("%s×", rounded(value.number).s);
}

struct words measure_at(const struct request *request, const struct measure *measure,
                        const char *shape)
{
    return worded(request->table, measure, value_at(request, measure, shape));
}

struct words measure_summary(const struct request *request, const struct measure *measure)
{
    struct strings shapes = keys_of(request, row_columns(request));
    if (request->summary == NO_SUMMARY && shapes.count > 1)
        refuse(request, words("name one shape after `at`, or ask for the mean, min or max"));
    struct value result = {.is_timed = false};
    double mean_log = 0;
    for (size_t i = 0; i < shapes.count; i++) {
        const struct value value = value_at(request, measure, shapes.list[i]);
        if (!value.is_timed)
            refuse(request, words("%s was not timed at %s", measure->name.s, shapes.list[i]));
        mean_log += log(value.number) / (double)shapes.count;
        if (i == 0 || (request->summary == LEAST ? value.number < result.number
                                                 : value.number > result.number))
            result = value;
    }
    strings_free(&shapes);
    if (request->summary == MEAN) {
        result.number = exp(mean_log);
        result.text = words("%g", result.number);
    }
    result.is_unchanged &= request->summary == NO_SUMMARY;
    return worded(request->table, measure, result);
}
