#include "numbers.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_gpu(const struct table *table)
{
    if (table->count == 0)
        return;
    need_column(table, "gpu");
    puts(cell(&table->records[0], "gpu"));
}

// A plot's "shape" is for people to read, and its "sides" are for gnuplot to take apart.
static struct words field(const struct table *table, const struct record *record,
                          const char *column)
{
    const bool is_shape = strcmp(column, "shape") == 0;
    if (!is_shape && strcmp(column, "sides") != 0) {
        need_column(table, column);
        return words("%s", cell(record, column));
    }
    need_column(table, "rows");
    need_column(table, "cols");
    if (!is_shape)
        return words("%s", cell(record, "shape"));
    const struct words cols = grouped(cell(record, "cols"));
    const struct words shape = table->has_matrix
                                   ? words("%s x %s", grouped(cell(record, "rows")).s, cols.s)
                                   : words("n = %s", cols.s);
    return has_several_kinds_of_data(table) ? words("%s, %s", shape.s, cell(record, "data"))
                                            : shape;
}

// Gnuplot's strings have no way to hold a quotation mark.
static void print_label(const char *text)
{
    const bool is_number = *text != '\0' && text[strspn(text, "0123456789")] == '\0';
    fputs(is_number ? "" : "\"", stdout);
    for (; *text != '\0'; text++)
        if (*text != '"')
            putchar(*text);
    fputs(is_number ? "" : "\"", stdout);
}

// A record, and its place in the table that is printed.
struct entry {
    const struct record *record;
    size_t row, column;
};

struct grid {
    struct strings rows, columns;
    struct entry *entries;
    size_t count;
};

// The last record in the row and the column, or NULL. The column `columns.count` stands for any.
static const struct record *record_at(const struct grid *grid, size_t row, size_t column)
{
    for (size_t i = grid->count; i-- > 0;)
        if (grid->entries[i].row == row &&
            (grid->entries[i].column == column || column == grid->columns.count))
            return grid->entries[i].record;
    return NULL;
}

static void print_grid(const struct grid *grid, const char *value)
{
    printf("down bytes");
    for (size_t column = 0; column < grid->columns.count; column++) {
        putchar(' ');
        print_label(grid->columns.list[column]);
    }
    putchar('\n');
    for (size_t row = 0; row < grid->rows.count; row++) {
        print_label(grid->rows.list[row]);
        printf(" %.0f", number_in(record_at(grid, row, grid->columns.count), "bytes"));
        for (size_t column = 0; column < grid->columns.count; column++) {
            const struct record *const record = record_at(grid, row, column);
            printf(" %s", record == NULL ? "NaN" : cell(record, value));
        }
        putchar('\n');
    }
}

void print_plot_data(const struct table *table, const char *request)
{
    struct strings asked = strings_split(request, " ");
    if (asked.count != 3 && asked.count != 4)
        die("a plot takes three column names: down, across and the value");
    need_column(table, asked.list[2]);
    struct grid grid = {.entries = allocated(calloc(table->count + 1, sizeof *grid.entries))};
    for (size_t i = 0; i < table->count; i++) {
        const struct record *const record = &table->records[i];
        if (asked.count == 4 && strstr(cell(record, "data"), asked.list[3]) == NULL)
            continue;
        const size_t row = strings_add_once(&grid.rows, field(table, record, asked.list[0]).s);
        const size_t column =
            strings_add_once(&grid.columns, field(table, record, asked.list[1]).s);
        grid.entries[grid.count++] = (struct entry){record, row, column};
    }
    if (grid.count > 0)
        print_grid(&grid, asked.list[2]);
    free(grid.entries);
    strings_free(&grid.rows);
    strings_free(&grid.columns);
    strings_free(&asked);
}
