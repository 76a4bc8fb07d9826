#include "measure.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_figure(const struct request *request)
{
    const char *const asked = request->asked.list[0];
    if (request->asked.count > 1)
        refuse(request, words("a figure is one measure"));
    if (has_column(request->table, asked)) {
        struct strings values = keys_of(request, asked);
        if (values.count > 1)
            refuse(request, words("the records differ in %s", asked));
        puts(shown(request->table, asked, values.list[0]).s);
        strings_free(&values);
        return;
    }
    const struct measure measure = measure_read(request, asked);
    const char *const unit = measure_unit(&measure);
    printf("%s%s%s\n", measure_summary(request, &measure).s, *unit != '\0' ? " " : "", unit);
}

static struct words label(const struct table *table, const char *column)
{
    if (strcmp(column, "shape") == 0)
        return words("%s", table->has_matrix ? "rows × cols" : "n");
    struct words spaced = words("%s", column);
    for (char *c = spaced.s; (c = strchr(c, '_')) != NULL;)
        *c = ' ';
    return spaced;
}

static void print_cell(struct words text)
{
    printf("| %s ", text.s);
}

static void end_heading(size_t columns)
{
    printf("|\n|");
    while (columns-- > 0)
        printf("--:|");
    printf("\n");
}

// The first cells of a heading, for columns with commas between them. Returns how many there are.
static size_t print_labels(const struct table *table, const char *columns)
{
    struct strings names = strings_split(columns, ",");
    const size_t count = names.count;
    for (size_t i = 0; i < count; i++)
        print_cell(label(table, names.list[i]));
    strings_free(&names);
    return count;
}

// The first cells of a row, from its key in those columns.
static void print_key(const struct table *table, const char *columns, const char *key)
{
    struct strings names = strings_split(columns, ","), values = strings_split(key, ",");
    for (size_t i = 0; i < names.count; i++)
        print_cell(shown(table, names.list[i], i < values.count ? values.list[i] : ""));
    strings_free(&values);
    strings_free(&names);
}

// Only ratios are summarised: a mean of times at different sizes would mean nothing.
static void print_summary_row(const struct request *request, const struct measure *measures)
{
    static const char *const names[] = {
        [MEAN] = "geometric mean", [LEAST] = "minimum", [GREATEST] = "maximum"};
    print_cell(words("%s", names[request->summary]));
    if (strcmp(row_columns(request), "shape") != 0)
        print_cell(words("%s", ""));
    for (size_t i = 0; i < request->asked.count; i++) {
        const bool is_ratio = measures[i].kind == SPEEDUP || measures[i].kind == SHARE_OF_FLOOR;
        print_cell(is_ratio ? measure_summary(request, &measures[i]) : words("%s", ""));
    }
    puts("|");
}

void print_table(const struct request *request)
{
    const size_t count = request->asked.count;
    struct measure *const measures = allocated(calloc(count, sizeof *measures));
    const char *const down = row_columns(request);
    const size_t sides = print_labels(request->table, down);
    for (size_t i = 0; i < count; i++) {
        measures[i] = measure_read(request, request->asked.list[i]);
        print_cell(measure_heading(&measures[i]));
    }
    end_heading(sides + count);

    struct strings rows = keys_of(request, down);
    for (size_t r = 0; r < rows.count; r++) {
        print_key(request->table, down, rows.list[r]);
        for (size_t i = 0; i < count; i++)
            print_cell(measure_at(request, &measures[i], rows.list[r]));
        puts("|");
    }
    if (request->summary != NO_SUMMARY)
        print_summary_row(request, measures);
    strings_free(&rows);
    free(measures);
}

// The columns of the CSV that a pivot is made from. `down` may be several, with commas between.
struct pivot {
    const char *down, *across, *value;
};

static struct words pivot_cell(const struct request *request, struct pivot pivot, const char *down,
                               const char *across)
{
    const struct record *found = NULL;
    for (size_t i = 0; i < request->table->count; i++) {
        const struct record *const record = &request->table->records[i];
        if (strcmp(cell(record, pivot.across), across) != 0 || !is_kept(request, record) ||
            strcmp(key_of(request, record, pivot.down).s, down) != 0)
            continue;
        if (found != NULL)
            refuse(request,
                   words("several records fall in one cell; choose among them with COLUMN=VALUE"));
        found = record;
    }
    const char *const text = found == NULL ? "" : cell(found, pivot.value);
    return *text == '\0' ? words("not timed") : shown(request->table, pivot.value, text);
}

static struct words pivot_heading(const struct table *table, struct pivot pivot, const char *across)
{
    struct words heading = shown(table, pivot.across, across);
    if (strcmp(pivot.across, "name") != 0 && strcmp(pivot.across, "data") != 0)
        heading = words("%s = %s", label(table, pivot.across).s, heading.s);
    const char *const unit = unit_of(pivot.value);
    return *unit == '\0' ? heading : words("%s (%s)", heading.s, unit);
}

void print_pivot(const struct request *request)
{
    const struct table *const table = request->table;
    if (request->asked.count != 3)
        refuse(request, words("a pivot takes three column names: down, across and the value"));
    const struct pivot pivot = {request->asked.list[0], request->asked.list[1],
                                request->asked.list[2]};
    need_column(table, pivot.across);
    need_column(table, pivot.value);
    struct strings downs = keys_of(request, pivot.down), acrosses = keys_of(request, pivot.across);

    const size_t sides = print_labels(table, pivot.down);
    for (size_t i = 0; i < acrosses.count; i++)
        print_cell(pivot_heading(table, pivot, acrosses.list[i]));
    end_heading(sides + acrosses.count);

    for (size_t d = 0; d < downs.count; d++) {
        print_key(table, pivot.down, downs.list[d]);
        for (size_t i = 0; i < acrosses.count; i++)
            print_cell(pivot_cell(request, pivot, downs.list[d], acrosses.list[i]));
        puts("|");
    }
    strings_free(&downs);
    strings_free(&acrosses);
}
