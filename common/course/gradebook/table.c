// A CSV file in memory. Each cell keeps its bytes, so that the file can be written back as it was.
#include "table.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 16 << 20 };

void *resize(void *memory, size_t count, size_t size)
{
    void *const resized = reallocarray(memory, count + 1, size);
    if (resized == NULL)
        err(2, "cannot hold the gradebook");
    return resized;
}

char *read_file(const char *path, const char *name)
{
    FILE *const file = fopen(path, "rb");
    if (file == NULL)
        err(2, "%s", name);
    char *const text = resize(NULL, MOST_BYTES + 1, 1);
    const size_t length = fread(text, 1, MOST_BYTES + 1, file);
    fclose(file);
    if (length > MOST_BYTES)
        errx(2, "%s is over %d MB, which is too large for a list of students.", name,
             MOST_BYTES >> 20);
    text[length] = '\0';
    if (strlen(text) != length)
        errx(2, "%s is not text. If it is a spreadsheet, save it as CSV.", name);
    return text;
}

const char *after_bom(const char *text)
{
    return strncmp(text, BOM, strlen(BOM)) == 0 ? text + strlen(BOM) : text;
}

static char *copy(const char *text, size_t length)
{
    char *const result = memcpy(resize(NULL, length, 1), text, length);
    result[length] = '\0';
    return result;
}

static void add_cell(struct row *row, const char *raw, size_t length)
{
    char *const text = copy(raw, length), *end = text;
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
    row->cells[row->count++] = (struct cell){copy(raw, length), text};
}

// Returns the separator, the line end or the end of the text that follows the cell.
static const char *end_of_cell(const char *at, struct table *table, size_t *line)
{
    at += strspn(at, " ");
    const size_t first_line = *line;
    while (*at == '"') { // a doubled quote closes the cell and opens it again
        for (at++; *at != '"' && *at != '\0'; at++)
            *line += *at == '\n';
        if (*at == '\0')
            table->open_quote = first_line;
        else
            at++;
    }
    const char ends[] = {table->separator, '\r', '\n', '\0'};
    return at + strcspn(at, ends);
}

struct table table_read(const char *text, char separator)
{
    struct table table = {.separator = separator};
    for (size_t line = 1; *text != '\0'; line++) {
        struct row row = {.line = line};
        for (bool more = true; more; text += more) {
            const char *const end = end_of_cell(text, &table, &line);
            add_cell(&row, text, (size_t)(end - text));
            text = end;
            more = *text == separator;
        }
        row.ending = *text == '\0' ? "" : *text == '\n' ? "\n" : text[1] == '\n' ? "\r\n" : "\r";
        text += strlen(row.ending);
        table.rows = resize(table.rows, table.count + 1, sizeof *table.rows);
        table.rows[table.count++] = row;
    }
    return table;
}

void table_free(const struct table *table)
{
    for (size_t r = 0; r < table->count; r++) {
        for (size_t c = 0; c < table->rows[r].count; c++) {
            free(table->rows[r].cells[c].raw);
            free(table->rows[r].cells[c].text);
        }
        free(table->rows[r].cells);
    }
    free(table->rows);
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
    struct cell *const cell = &row->cells[column];
    const size_t size = strlen(text) + sizeof "\"\"";
    snprintf(cell->raw = resize(cell->raw, size, 1), size, "%s%s%s", quote, text, quote);
    snprintf(cell->text = resize(cell->text, size, 1), size, "%s", text);
}

void row_write(FILE *to, const struct row *row, char separator)
{
    for (size_t i = 0; i < row->count; i++) {
        if (i > 0)
            fputc(separator, to);
        fputs(row->cells[i].raw, to);
    }
    fputs(row->ending, to);
}
