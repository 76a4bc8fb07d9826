#include "timings.h"

static const char *measure_unit(struct measure measure)
{
    return measure.kind == RATE ? "GB/s" : unit_of(measure.column);
}

void print_figure(void)
{
    const char *const asked = request.asked.items[0];
    if (request.asked.count > 1)
        refuse("a figure is one measure");
    if (has_column(asked)) {
        if (keys_of(asked).count > 1)
            refuse(words("the records differ in %s", asked));
        puts(shown(asked, keys_of(asked).items[0]));
        return;
    }
    const struct measure measure = read_measure(asked);
    const char *const unit = measure_unit(measure);
    printf("%s%s%s\n", measure_summary(measure), *unit != '\0' ? " " : "", unit);
}

static const char *label(const char *column)
{
    return !same(column, "shape") ? replaced(column, "_", " ")
           : table.has_matrix     ? "rows × cols"
                                  : "n";
}

// `down` names the columns that tell the rows apart, and `headings` are for the other columns.
static void print_heading(const char *down, struct list headings)
{
    const struct list names = split(down, ",");
    for (size_t i = 0; i < names.count + headings.count; i++)
        printf("| %s ", i < names.count ? label(names.items[i]) : headings.items[i - names.count]);
    puts("|");
    for (size_t i = 0; i < names.count + headings.count; i++)
        printf("|--:");
    puts("|");
}

static void start_row(const char *down, const char *key)
{
    const struct list names = split(down, ","), values = split(key, "\t");
    for (size_t i = 0; i < names.count; i++)
        printf("| %s ", shown(names.items[i], values.items[i]));
}

static const char *heading_of(struct measure measure)
{
    const char *const name = replaced(measure.name, "@", " at "), *unit = measure_unit(measure);
    if (measure.kind == SHARE_OF_FLOOR)
        return words("%s, share of floor", name);
    if (measure.kind != SPEEDUP)
        return words("%s (%s)", name, *unit != '\0' ? unit : measure.column);
    const struct list rivals = split(measure.rivals, ",");
    const char *list = rivals.items[0];
    for (size_t i = 1; i < rivals.count; i++)
        list = words("%s%s%s", list, i + 1 < rivals.count ? ", " : " and ", rivals.items[i]);
    if (rivals.count > 1)
        list = words("the %s of %s", rivals.count > 2 ? "fastest" : "faster", list);
    return words("speedup of %s over %s", name, list);
}

// Only ratios are summarised: a mean of times at different sizes would mean nothing.
static void print_summary_row(void)
{
    printf("| %s %s",
           same(request.summary, "mean") ? "geometric mean" : words("%simum", request.summary),
           same(row_columns(), "shape") ? "" : "|  ");
    for (size_t i = 0; i < request.asked.count; i++) {
        const struct measure measure = read_measure(request.asked.items[i]);
        printf("| %s ", *measure.rivals != '\0' ? measure_summary(measure) : "");
    }
    puts("|");
}

void print_table(void)
{
    const struct list measures = request.asked, rows = keys_of(row_columns());
    struct list headings = {NULL, 0};
    for (size_t i = 0; i < measures.count; i++)
        append(&headings, heading_of(read_measure(measures.items[i])));
    print_heading(row_columns(), headings);
    for (size_t r = 0; r < rows.count; r++) {
        start_row(row_columns(), rows.items[r]);
        for (size_t i = 0; i < measures.count; i++)
            printf("| %s ", measure_at(read_measure(measures.items[i]), rows.items[r]));
        puts("|");
    }
    if (*request.summary != '\0')
        print_summary_row();
}

void print_pivot(void)
{
    if (request.asked.count != 3)
        refuse("a pivot takes three column names: down, across and the value");
    const char *down = request.asked.items[0], *across = request.asked.items[1];
    const char *value = request.asked.items[2], *unit = unit_of(value);
    need_column(across);
    need_column(value);
    const struct list rows = keys_of(down), columns = keys_of(across);
    struct list headings = {NULL, 0};
    for (size_t i = 0; i < columns.count; i++) {
        const char *heading = shown(across, columns.items[i]);
        if (!is_among(across, "name data"))
            heading = words("%s = %s", label(across), heading);
        append(&headings, *unit == '\0' ? heading : words("%s (%s)", heading, unit));
    }
    print_heading(down, headings);
    for (size_t r = 0; r < rows.count; r++) {
        start_row(down, rows.items[r]);
        for (size_t i = 0; i < columns.count; i++) {
            const struct record *const record =
                record_with(words("%s,%s", down, across),
                            words("%s\t%s", rows.items[r], columns.items[i]), true);
            const char *const text = record == NULL ? "" : cell(record, value);
            printf("| %s ", *text == '\0' ? "not timed" : shown(value, text));
        }
        puts("|");
    }
}
