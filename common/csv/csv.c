#include "csv.h"

#define BOM "\xef\xbb\xbf"

static void add_cell(struct row *row, const char *raw, size_t length)
{
    char *const text = zeroed(length, 1), *end = text;
    bool quoted = false;
    for (size_t i = 0; i < length; i++) {
        const bool no_break = i + 1 < length && raw[i] == '\xc2' && raw[i + 1] == '\xa0';
        const bool doubled = quoted && raw[i] == '"' && i + 1 < length && raw[i + 1] == '"';
        i += no_break || doubled;
        if (raw[i] == '"' && !doubled && (quoted || end == text))
            quoted = !quoted;
        else if (!no_break && (unsigned char)raw[i] > ' ')
            *end++ = raw[i];
        else if (end != text)
            *end++ = ' ';
    }
    while (end != text && end[-1] == ' ')
        end--;
    *end = '\0';
    row->cells = resize(row->cells, row->count + 1, sizeof *row->cells);
    row->cells[row->count++] = (struct cell){words("%.*s", (int)length, raw), text};
}

// Returns the separator, the line end or the end of the text that follows the cell.
static const char *end_of_cell(const char *at, struct csv *csv, size_t *line)
{
    at += strspn(at, " ");
    const size_t first_line = *line;
    while (*at == '"') { // a doubled quote closes the cell and opens it again
        for (at++; *at != '"' && *at != '\0'; at++)
            *line += *at == '\n';
        if (*at == '\0')
            csv->open_quote = first_line;
        else
            at++;
    }
    const char ends[] = {csv->separator, '\r', '\n', '\0'};
    return at + strcspn(at, ends);
}

struct csv csv_read(const char *text, char separator)
{
    struct csv csv = {.separator = separator, .has_bom = strncmp(text, BOM, strlen(BOM)) == 0};
    text += csv.has_bom ? strlen(BOM) : 0;
    for (size_t line = 1, count = 0; *text != '\0'; line++) {
        struct row row = {.line = line};
        for (bool more = true; more; text += more) {
            const char *const end = end_of_cell(text, &csv, &line);
            add_cell(&row, text, (size_t)(end - text));
            text = end;
            more = *text == separator;
        }
        row.ending = *text == '\0' ? "" : *text == '\n' ? "\n" : text[1] == '\n' ? "\r\n" : "\r";
        text += strlen(row.ending);
        csv.rows = resize(csv.rows, count + 1, sizeof *csv.rows);
        csv.rows[count] = row;
        csv.end = csv.rows + ++count;
    }
    return csv;
}

void csv_need_closed_quotes(const struct csv *csv, const char *name)
{
    if (csv->open_quote != 0)
        die("%s:%zu: a quote is never closed.", name, csv->open_quote);
}

const char *row_text(const struct row *row, size_t column)
{
    return column < row->count ? row->cells[column].text : "";
}

void row_set(struct row *row, size_t column, const char *text)
{
    while (row->count <= column)
        add_cell(row, "", 0);
    const char *const quote = row->cells[column].raw[0] == '"' ? "\"" : "";
    row->cells[column] = (struct cell){words("%s%s%s", quote, text, quote), text};
}

void csv_write(FILE *to, const struct csv *csv, const struct row *first)
{
    fputs(csv->has_bom ? BOM : "", to);
    for (const struct row *row = first; row != csv->end; row++) {
        for (size_t i = 0; i < row->count; i++)
            fprintf(to, "%.*s%s", i > 0, &csv->separator, row->cells[i].raw);
        fputs(row->ending, to);
    }
}
