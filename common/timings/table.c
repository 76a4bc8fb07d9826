#include "csv/csv.h"
#include "timings.h"

struct table table;

// Each of these two rewrites a number plainly. It returns NULL, or why the text cannot be trusted.
// 1024, 1,024 and 1024.00 all mean the same. 1.000 is a thousand in some countries.
static const char *make_whole(const char **text)
{
    if (is_digits(*text))
        return NULL;
    if (matches(*text, "^[0-9.,]+e[+]?[0-9]+$"))
        return "has lost some of its digits: write it out in full";
    if (!matches(*text, "^([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)([.]0{1,2})?$"))
        return "is not a whole number: write it as in 1024";
    *text = replaced(first_part(*text, strcspn(*text, ".")), ",", "");
    return NULL;
}

// A comma separates thousands only if a point or another comma says so. 4,160 could be 4.16.
static const char *make_decimal(const char **text)
{
    if (strchr(*text, ',') != NULL &&
        !matches(*text, "^-?[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+|,[0-9]{3})$"))
        return "has a comma that may be a decimal point: write it as in 4.16 or 4160";
    *text = replaced(*text, ",", "");
    char *end;
    strtod(*text, &end);
    return end == *text || *end != '\0' ? "is not a number: write it as in 4.16" : NULL;
}

// The row's value in that column, or "" if the file has no such column.
static const char *plain_cell(const struct row *row, struct list header, const char *column)
{
    const size_t at = position(header, column);
    const char *text = row_text(row, at), *trouble = NULL;
    if (is_among(column, "rows cols samples bytes block blocks_per_sm offset_a offset_b cycles"))
        trouble = make_whole(&text);
    if (is_among(column, "median_us lower_us upper_us got want error_ulps"))
        trouble = make_decimal(&text);
    if (trouble != NULL && at < header.count)
        die("%s:%zu: \"%s\" in column %s %s", table.path, row->line, row_text(row, at), column,
            trouble);
    return text;
}

static struct list read_header(const struct row *row)
{
    struct list header = {NULL, 0};
    for (size_t i = 0; i < row->count; i++) {
        const char *const column = row_text(row, i);
        if (*column != '\0' && position(header, column) != i)
            die("%s:%zu: two columns are called %s", table.path, row->line, column);
        append(&header, column);
        append_once(&table.columns, column);
    }
    if (!has(header, "name"))
        die("%s:%zu: expected the names of the columns, as make bench writes them: in UTF-8, "
            "with commas between them",
            table.path, row->line);
    return header;
}

static void add_record(const struct row *row, struct list header)
{
    if (row->count != header.count)
        die("%s:%zu: this line has %s, but there are %s", table.path, row->line,
            counted(row->count, "field"), counted(header.count, "column"));
    const size_t gpu = position(header, "gpu");
    if (gpu < row->count && *row_text(row, gpu) == '\0')
        die("%s:%zu: this line names no GPU. If it is a total or a note, remove it", table.path,
            row->line);
    struct record record = {.is_left_out = false};
    append(&record.cells,
           words("%sx%s", plain_cell(row, header, "rows"), plain_cell(row, header, "cols")));
    for (size_t i = 1; i < table.columns.count; i++)
        append(&record.cells, plain_cell(row, header, table.columns.items[i]));
    table.has_matrix |= number_in(&record, "rows") > 1;
    if (*cell(&record, "data") != '\0' && has_column("median_us"))
        append_once(&table.kinds, cell(&record, "data"));
    table.records = resize(table.records, table.count + 1, sizeof record);
    table.records[table.count++] = record;
}

void read_table(const char *path)
{
    const struct csv csv = csv_read(read_file(path, path), ',');
    csv_need_closed_quotes(&csv, path);
    table.path = path;
    append_once(&table.columns, "shape");
    struct list header = {NULL, 0};
    for (const struct row *row = csv.rows; row != csv.end; row++) {
        bool has_text = false;
        for (size_t i = 0; i < row->count; i++)
            has_text |= *row_text(row, i) != '\0';
        if (has_text && header.count == 0)
            header = read_header(row);
        else if (has_text)
            add_record(row, header);
    }
}

bool has_column(const char *column)
{
    return has(table.columns, column);
}

const char *cell(const struct record *record, const char *column)
{
    const size_t at = position(table.columns, column);
    return at < record->cells.count ? record->cells.items[at] : "";
}

double number_in(const struct record *record, const char *column)
{
    return strtod(cell(record, column), NULL);
}
