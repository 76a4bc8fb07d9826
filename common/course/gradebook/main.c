// gradebook NAME FILE COLUMN [TOTALS FULL-MARKS OUTPUT]
//
// Writes the gradebook FILE to OUTPUT with the TOTALS (see gradebook.sh) filled in, and prints what
// the instructor has to settle. Without those three it only checks FILE. Messages call it NAME.
#include "match.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { TOTAL, WHO, FIRST_KEY }; // the columns of TOTALS

// The work that matches a row of the gradebook.
struct claim {
    size_t count;
    const struct row *work;
};

static void print_student(const struct book *book, size_t row, const char *what)
{
    const char *separator = "";
    printf("%s: ", what);
    for (size_t i = 0, shown = 0; i < book->table.rows[book->header].count && shown < 3; i++) {
        const char *const text = row_text(&book->table.rows[row], i);
        if (book->roles[i] == OTHER || text[0] == '\0')
            continue;
        printf("%s%s", separator, text);
        separator = " / ";
        shown++;
    }
    printf(" (line %zu)\n", book->table.rows[row].line);
}

// The first of the work's keys that matches any row decides.
static void claim_row(const struct book *book, const struct row *work, struct claim *claims)
{
    size_t found = 0, last = 0;
    for (size_t key = FIRST_KEY; key < work->count && found == 0; key++)
        for (size_t row = 0; row < book->table.count; row++)
            if (is_student(book, row) && matches(book, row, row_text(work, key))) {
                found++;
                last = row;
            }
    if (found == 1)
        claims[last] = (struct claim){claims[last].count + 1, work};
    else
        printf("%s matches %s in the gradebook, so the %s marks are not in it.\n",
               row_text(work, WHO), found == 0 ? "nobody" : "several rows", row_text(work, TOTAL));
}

// Where semicolons separate the cells, a comma is the decimal point.
static void set_marks(struct book *book, size_t row, const char *total)
{
    char marks[32];
    snprintf(marks, sizeof marks, "%s", total);
    if (book->table.separator == ';' && strchr(marks, '.') != NULL)
        *strchr(marks, '.') = ',';
    const char *const old = row_text(&book->table.rows[row], book->column);
    if (strpbrk(old, "0123456789") != NULL && strtod(old, NULL) != strtod(marks, NULL)) {
        printf("%s replaces %s", marks, old);
        print_student(book, row, "");
    }
    row_set(&book->table.rows[row], book->column, marks);
}

// Canvas would not know 12345.0 or 12,345, so the ID is put back as the download has it.
static void restore_id(struct book *book, size_t row, const char *key)
{
    if (strstr(key, "canvas:") != key)
        return;
    for (size_t i = 0; i < book->table.rows[book->header].count; i++)
        if (book->roles[i] == CANVAS_ID)
            row_set(&book->table.rows[row], i, key + strlen("canvas:"));
}

static void warn_of_rounding(const struct book *book, size_t row)
{
    const struct row *const cells = &book->table.rows[row];
    for (size_t i = 0; i < book->table.rows[book->header].count; i++)
        if (book->roles[i] != OTHER && is_rounded(row_text(cells, i)))
            printf("Line %zu of the gradebook has the ID %s, which a spreadsheet has rounded. "
                   "Export it again.\n",
                   cells->line, row_text(cells, i));
}

static void fill(struct book *book, const struct table *totals)
{
    struct claim *const claims = resize(NULL, book->table.count, sizeof *claims);
    memset(claims, 0, book->table.count * sizeof *claims);
    for (size_t i = 0; i < totals->count; i++)
        claim_row(book, &totals->rows[i], claims);

    size_t filled = 0;
    for (size_t row = 0; row < book->table.count; row++) {
        if (!is_student(book, row))
            continue;
        warn_of_rounding(book, row);
        if (claims[row].count == 0) {
            print_student(book, row, "Handed in nothing");
        } else if (claims[row].count > 1) {
            print_student(book, row, "Not filled in, since several submissions match");
        } else if (strcmp(row_text(claims[row].work, TOTAL), "-") == 0) {
            print_student(book, row, "Not filled in, since an answer could not be marked");
        } else {
            set_marks(book, row, row_text(claims[row].work, TOTAL));
            restore_id(book, row, row_text(claims[row].work, FIRST_KEY));
            filled++;
        }
    }
    printf("The marks of %zu students are in the column \"%s\".\n", filled,
           row_text(&book->table.rows[book->header], book->column));
    free(claims);
}

static void write_book(const struct book *book, bool with_bom, const char *path)
{
    FILE *const file = fopen(path, "wb");
    if (file == NULL)
        err(2, "%s", path);
    fputs(with_bom ? BOM : "", file);
    for (size_t row = book->header; row < book->table.count; row++)
        row_write(file, &book->table.rows[row], book->table.separator);
    if (fclose(file) != 0)
        err(2, "%s", path);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 7)
        errx(2, "usage: gradebook NAME FILE COLUMN [TOTALS FULL-MARKS OUTPUT]");
    char *const text = read_file(argv[2], argv[1]);
    const bool with_bom = after_bom(text) != text;
    struct book book;
    if (!book_read(&book, after_bom(text), argv[1]))
        errx(2,
             "%s has no header with a column such as ID, Identifier or Username. Use the "
             "platform's own export, saved as CSV.",
             argv[1]);
    book.column = book_choose_column(&book, argv[1], argv[3]);
    free(text);
    if (argc == 7) {
        char *const lines = read_file(argv[4], argv[4]);
        const struct table totals = table_read(lines, '\t');
        fill(&book, &totals);
        const double maximum = book_maximum(&book), full = strtod(argv[5], NULL);
        if (maximum != 0 && maximum != full)
            printf("That column is out of %g, but these marks are out of %g. They are not scaled: "
                   "change one, or give weights in the rubric.\n",
                   maximum, full);
        write_book(&book, with_bom, argv[6]);
        table_free(&totals);
        free(lines);
    }
    book_free(&book);
    return 0;
}
