#include "harness/change.h"
#include "timings.h"

struct value {
    const char *text; // as the guide shows it, or NULL if it was not timed
    double number;
    bool is_unchanged; // a speedup that cannot be told from 1
};

const char *grouped(const char *text)
{
    for (size_t digits = strspn(text, "0123456789"); digits > 3; digits -= 3)
        text = words("%.*s,%s", (int)digits - 3, text, text + digits - 3);
    return text;
}

// About three significant digits, and never fewer than the whole part has.
static const char *rounded(double x)
{
    return grouped(words("%.*f", x >= 1000 ? 0 : x >= 10 ? 1 : 2, x));
}

const char *unit_of(const char *column)
{
    return matches(column, "._us$")     ? "µs"
           : same(column, "error_ulps") ? "ulps"
           : same(column, "cycles")     ? "cycles"
                                        : "";
}

const char *shown(const char *column, const char *text)
{
    if (same(column, "shape")) {
        const struct list sides = split(text, "x");
        const double n = strtod(sides.items[1], NULL);
        if (table.has_matrix)
            return words("%s × %s", grouped(sides.items[0]), grouped(sides.items[1]));
        return n > 1000 && ldexp(1, ilogb(n)) == n ? words("2<sup>%d</sup>", ilogb(n))
                                                   : grouped(sides.items[1]);
    }
    if (same(unit_of(column), "µs") || (same(column, "error_ulps") && matches(text, "^[0-9]")))
        return rounded(strtod(text, NULL));
    return is_among(column, "gpu driver toolkit commit cccl") ? text : grouped(text);
}

struct measure read_measure(const char *text)
{
    const struct list parts = split(text, ":");
    const char *const cost = has_column("cycles") ? "cycles" : "median_us";
    const char *const name = parts.items[0], *const how = parts.count > 1 ? parts.items[1] : cost;
    if (has_column(how))
        return (struct measure){COLUMN, name, how, ""};
    if (same(how, "over") && parts.count == 3)
        return (struct measure){SPEEDUP, name, "", parts.items[2]};
    if (same(how, "floor") && has_column("bytes"))
        return (struct measure){SHARE_OF_FLOOR, name, "", "floor"};
    if (same(how, "GB/s") && has_column("bytes"))
        return (struct measure){RATE, name, "", ""};
    refuse(words("no measure %s", how));
}

// The record of NAME or NAME@COLUMN=VALUE in that row, or NULL if it was not timed.
static const struct record *record_of(const char *name, const char *row)
{
    const struct list parts = split(name, "@=");
    if (parts.count != 1 && parts.count != 3)
        refuse(words("no name %s", name));
    const char *const column = parts.count == 3 ? parts.items[1] : "name";
    const char *const key = words("%s\t%s\t%s", row, spelt("name", parts.items[0]),
                                  spelt(column, parts.items[parts.count - 1]));
    return record_with(words("%s,name,%s", row_columns(), column), key, true);
}

// A count of cycles has no spread.
static struct spread cost_of(const struct record *record)
{
    const double cycles = number_in(record, "cycles");
    if (has_column("cycles"))
        return (struct spread){cycles, cycles, cycles};
    return (struct spread){number_in(record, "median_us"), number_in(record, "lower_us"),
                           number_in(record, "upper_us")};
}

static struct value worded(struct measure measure, double x)
{
    const char *const text = measure.kind == COLUMN ? shown(measure.column, words("%g", x))
                             : measure.kind == RATE ? grouped(words("%.0f", x))
                             : measure.kind == SHARE_OF_FLOOR ? words("%.0f%%", 100 * x)
                             : x < 0.01                       ? words("%.3f×", x)
                                                              : words("%s×", rounded(x));
    return (struct value){text, x, false};
}

static struct value value_at(struct measure measure, const char *row)
{
    const struct record *const record = record_of(measure.name, row);
    struct value value = {.text = NULL};
    if (record == NULL || (measure.kind == COLUMN && *cell(record, measure.column) == '\0'))
        return value;
    if (measure.kind == COLUMN)
        return (struct value){shown(measure.column, cell(record, measure.column)),
                              number_in(record, measure.column), false};
    const struct spread cost = cost_of(record);
    if (measure.kind == RATE)
        return worded(measure, number_in(record, "bytes") / cost.median / 1000);

    // The fastest rival gives the least speedup.
    const struct list rivals = split(measure.rivals, ",");
    for (size_t i = 0; i < rivals.count; i++) {
        const struct record *const rival = record_of(rivals.items[i], row);
        if (rival == NULL || (value.text && cost_of(rival).median / cost.median >= value.number))
            continue;
        value = worded(measure, cost_of(rival).median / cost.median);
        value.is_unchanged = measure.kind == SPEEDUP && !is_measurable_change(cost, cost_of(rival));
    }
    return value;
}

const char *measure_at(struct measure measure, const char *row)
{
    const struct value value = value_at(measure, row);
    return !value.text ? "not timed" : value.is_unchanged ? "no measurable change" : value.text;
}

// With no summary there must be just one row.
const char *measure_summary(struct measure measure)
{
    const struct list rows = keys_of(row_columns());
    if (*request.summary == '\0' && rows.count > 1)
        refuse("name one shape after `at`, or ask for the mean, min or max");
    struct value extreme = {.text = NULL};
    double mean_log = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const struct value value = value_at(measure, rows.items[i]);
        if (value.text == NULL)
            refuse(words("%s was not timed at %s", measure.name, rows.items[i]));
        mean_log += log(value.number) / (double)rows.count;
        if (i == 0 || (same(request.summary, "min") ? value.number < extreme.number
                                                    : value.number > extreme.number))
            extreme = value;
    }
    if (*request.summary == '\0')
        return measure_at(measure, rows.items[0]);
    return same(request.summary, "mean") ? worded(measure, exp(mean_log)).text : extreme.text;
}
