#include "table.h"

#include "csv/csv.h"
#include "numbers.h"

#include <stdlib.h>

static bool is_blank(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (*row_text(row, i) != '\0')
            return false;
    return true;
}

static void read_header(struct table *table, const struct row *row, struct strings *header)
{
    for (size_t i = 0; i < row->count; i++) {
        const char *const column = row_text(row, i);
        if (*column != '\0' && strings_find(header, column) != i)
            die("%s:%zu: two columns are called %s", table->path, row->line, column);
        strings_add(header, column);
        strings_add_once(&table->columns, column);
    }
    if (strings_find(header, "name") == header->count)
        die("%s:%zu: expected the names of the columns, as make bench writes them: in UTF-8, "
            "with commas between them",
            table->path, row->line);
}

// The row's value in that column, or nothing if the file has no such column.
static struct words plain_cell(const char *path, const struct row *row,
                               const struct strings *header, const char *column)
{
    const size_t at = strings_find(header, column);
    struct words plain = words("%s", row_text(row, at));
    const char *const trouble = at < row->count ? make_plain(column, &plain) : NULL;
    if (trouble != NULL)
        die("%s:%zu: \"%s\" in column %s %s", path, row->line, row_text(row, at), column, trouble);
    return plain;
}

static void add_record(struct table *table, const struct row *row, const struct strings *header)
{
    const char *const path = table->path;
    if (row->count != header->count)
        die("%s:%zu: this line has %s, but there are %s", path, row->line,
            counted(row->count, "field").s, counted(header->count, "column").s);
    const size_t gpu = strings_find(header, "gpu");
    if (gpu < row->count && *row_text(row, gpu) == '\0')
        die("%s:%zu: this line names no GPU. If it is a total or a note, remove it", path,
            row->line);
    table->records = resize(table->records, table->count + 1, sizeof *table->records);
    struct record *const record = &table->records[table->count++];
    *record = (struct record){.columns = &table->columns};
    const struct words shape = words("%sx%s", plain_cell(path, row, header, "rows").s,
                                     plain_cell(path, row, header, "cols").s);
    strings_add(&record->cells, shape.s);
    for (size_t i = 1; i < table->columns.count; i++)
        strings_add(&record->cells, plain_cell(path, row, header, table->columns.list[i]).s);
    table->has_matrix |= number_in(record, "rows") > 1;
}

void table_read(struct table *table, const char *path)
{
    char *const text = read_file(path, path);
    const struct csv csv = csv_read(text, ',');
    free(text);
    csv_need_closed_quotes(&csv, path);
    table->path = path;
    strings_add_once(&table->columns, "shape");
    struct strings header = {NULL, 0};
    for (const struct row *row = csv.rows; row != csv.rows + csv.count; row++) {
        if (is_blank(row))
            continue;
        if (header.count == 0)
            read_header(table, row, &header);
        else
            add_record(table, row, &header);
    }
    strings_free(&header);
}

bool has_column(const struct table *table, const char *column)
{
    return strings_find(&table->columns, column) < table->columns.count;
}

bool has_several_kinds_of_data(const struct table *table)
{
    struct strings kinds = {NULL, 0};
    for (size_t i = 0; i < table->count; i++)
        if (*cell(&table->records[i], "data") != '\0')
            strings_add_once(&kinds, cell(&table->records[i], "data"));
    const bool are_several = kinds.count > 1;
    strings_free(&kinds);
    return are_several && has_column(table, "median_us");
}

void need_column(const struct table *table, const char *column)
{
    if (!has_column(table, column))
        die("no column %s (%s)", column, table->path);
}

const char *cell(const struct record *record, const char *column)
{
    const size_t at = strings_find(record->columns, column);
    return at < record->cells.count ? record->cells.list[at] : "";
}

double number_in(const struct record *record, const char *column)
{
    return strtod(cell(record, column), NULL);
}
