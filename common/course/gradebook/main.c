// gradebook NAME FILE COLUMN [TOTALS FULL-MARKS OUTPUT keep|replace]
//
// Writes the gradebook FILE to OUTPUT with the TOTALS (see gradebook.sh) filled in, and prints what
// the instructor has to settle. The last word is for cells that hold something already. With three
// arguments it only checks FILE. Messages call it NAME.
#include "match.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { TOTAL, WHO, FIRST_KEY }; // the columns of TOTALS

// The work that matches a row of the gradebook.
struct claim {
    size_t count;
    const char *total;
};

// What follows the kind in a key such as "canvas:12", or NULL if the key is of another kind.
static const char *of_kind(const char *key, const char *kind)
{
    return strncmp(key, kind, strlen(kind)) == 0 ? key + strlen(kind) : NULL;
}

// Ends a line of the report with the student whom it is about.
static void print_student(const struct book *book, size_t row, const char *what)
{
    printf("%s: ", what);
    for (size_t i = 0, shown = 0; i < book_header(book)->count && shown < 3; i++) {
        const char *const text = row_text(&book->csv.rows[row], i);
        if (book->roles[i] != OTHER && book->roles[i] != GROUP && text[0] != '\0')
            printf("%s%s", shown++ > 0 ? " / " : "", text);
    }
    printf(" (line %zu)\n", book->csv.rows[row].line);
}

// Each claim_ function returns whether it has settled the work, by a claim or by a message.
static bool claim_group(const struct book *book, const struct row *work, const char *name,
                        bool exactly, struct claim *claims)
{
    const char *found = NULL;
    for (size_t row = book->header + 1; row < book->csv.count; row++) {
        const char *const group = group_called(book, row, name, exactly);
        if (group != NULL && found != NULL && strcmp(group, found) != 0) {
            printf("%s could be the group %s or %s, so the %s marks are not in the gradebook.\n",
                   row_text(work, WHO), found, group, row_text(work, TOTAL));
            return true;
        }
        found = group != NULL ? group : found;
    }
    for (size_t row = book->header + 1; row < book->csv.count; row++)
        if (group_called(book, row, name, exactly) != NULL)
            claims[row] = (struct claim){claims[row].count + 1, row_text(work, TOTAL)};
    return found != NULL;
}

// Canvas would not know 12345.0 or 12,345, so the ID is put back as the download has it.
static void restore_id(const struct book *book, size_t row, const char *id)
{
    for (size_t i = 0; i < book_header(book)->count; i++)
        if (book->roles[i] == CANVAS_ID)
            row_set(&book->csv.rows[row], i, id);
}

// A group's work has the group's name. With it, Canvas gives the ID of one member, and Moodle the
// ID of the group, which some student may have too.
static bool claim_student(const struct book *book, const struct row *work, const char *key,
                          struct claim *claims)
{
    const char *const who = row_text(work, WHO), *const total = row_text(work, TOTAL);
    size_t found = 0, last = 0;
    for (size_t row = 0; row < book->csv.count; row++)
        if (is_student(book, row) && matches(book, row, key)) {
            found++;
            last = row;
        }
    if (found > 1)
        printf("%s matches several rows in the gradebook, so the %s marks are not in it.\n", who,
               total);
    if (found != 1)
        return found > 1;

    if (of_kind(key, "moodle:") != NULL && !could_be_called(book, last, who)) {
        printf("%s may be a group, but the gradebook has none of that name. Its %s marks are not ",
               who, total);
        print_student(book, last, "given to the student who has its number");
        return true;
    }
    if (of_kind(key, "canvas:") != NULL) {
        restore_id(book, last, of_kind(key, "canvas:"));
        if (!could_be_called(book, last, who)) {
            printf("%s may be a group, and Canvas's files do not say who is in it. Add a column "
                   "Group ",
                   who);
            print_student(book, last, "to the gradebook, or its marks go only to");
        }
    }
    claims[last] = (struct claim){claims[last].count + 1, total};
    return true;
}

// The first of the work's keys that matches any row decides.
static void claim_rows(const struct book *book, const struct row *work, struct claim *claims)
{
    for (size_t i = FIRST_KEY; i < work->count; i++) {
        const char *const key = row_text(work, i), *const group = of_kind(key, "group:");
        if (group == NULL ? claim_student(book, work, key, claims)
                          : claim_group(book, work, group, true, claims) ||
                                claim_group(book, work, group, false, claims))
            return;
    }
    printf("%s matches nobody in the gradebook, so the %s marks are not in it. If it is a group, "
           "name it beside each member, in a column Group.\n",
           row_text(work, WHO), row_text(work, TOTAL));
}

// Where semicolons separate the cells, a comma is the decimal point. Returns whether it wrote them.
static bool set_marks(const struct book *book, size_t row, const char *total, bool replace)
{
    char marks[32];
    snprintf(marks, sizeof marks, "%s", total);
    if (book->csv.separator == ';' && strchr(marks, '.') != NULL)
        *strchr(marks, '.') = ',';
    const char *const old = row_text(&book->csv.rows[row], book->column);
    if (old[0] != '\0' && strcmp(old, "Needs Grading") != 0) { // Blackboard's empty cell
        printf(replace ? "%s replaces %s" : "%s does not replace %s without REPLACE=1", marks, old);
        print_student(book, row, "");
        if (!replace)
            return false;
    }
    row_set(&book->csv.rows[row], book->column, marks);
    return true;
}

static void warn_of_rounding(const struct book *book, size_t row)
{
    const struct row *const cells = &book->csv.rows[row];
    for (size_t i = 0; i < book_header(book)->count; i++)
        if (book->roles[i] != OTHER && is_rounded(row_text(cells, i)))
            printf("Line %zu of the gradebook has the ID %s, which a spreadsheet has rounded. "
                   "Export it again.\n",
                   cells->line, row_text(cells, i));
}

static void fill(const struct book *book, const struct csv *totals, bool replace)
{
    struct claim *const claims = resize(NULL, book->csv.count, sizeof *claims);
    memset(claims, 0, book->csv.count * sizeof *claims);
    for (size_t i = 0; i < totals->count; i++)
        claim_rows(book, &totals->rows[i], claims);

    size_t filled = 0;
    for (size_t row = 0; row < book->csv.count; row++) {
        if (!is_student(book, row))
            continue;
        warn_of_rounding(book, row);
        if (claims[row].count == 0)
            print_student(book, row, "Handed in nothing");
        else if (claims[row].count > 1)
            print_student(book, row, "Not filled in, since several submissions match");
        else if (strcmp(claims[row].total, "-") == 0)
            print_student(book, row, "Not filled in, since an answer could not be marked");
        else
            filled += set_marks(book, row, claims[row].total, replace);
    }
    printf("The marks of %zu students are in the column \"%s\".\n", filled,
           row_text(book_header(book), book->column));
    free(claims);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 8)
        errx(2, "usage: gradebook NAME FILE COLUMN [TOTALS FULL-MARKS OUTPUT keep|replace]");
    struct book book;
    if (!book_read(&book, read_file(argv[2], argv[1]), argv[1]))
        errx(2,
             "%s has no header with a column such as ID, Identifier or Username. Use the "
             "platform's own export, saved as CSV.",
             argv[1]);
    book.column = book_choose_column(&book, argv[1], argv[3]);
    if (argc == 4)
        return 0;

    const struct csv totals = csv_read(read_file(argv[4], argv[4]), '\t');
    fill(&book, &totals, strcmp(argv[7], "replace") == 0);
    const double maximum = book_maximum(&book), full = strtod(argv[5], NULL);
    if (maximum != 0 && maximum != full)
        printf("That column is out of %g, but these marks are out of %g. They are not scaled: "
               "change one, or give weights in the rubric.\n",
               maximum, full);
    FILE *const output = fopen(argv[6], "wb");
    if (output != NULL)
        csv_write(output, &book.csv, book.header);
    if (output == NULL || fclose(output) != 0)
        err(2, "%s", argv[6]);
    return 0;
}
