// gradebook NAME FILE COLUMN [TOTALS FULL-MARKS OUTPUT keep|replace]
//
// Writes the gradebook FILE to OUTPUT with the TOTALS (see gradebook.sh) filled in, and prints what
// the instructor has to settle. The last word is for cells that hold something already. With three
// arguments it only checks FILE. Messages call it NAME.
#include "book.h"

// Returns whether it wrote them. Where semicolons separate the cells, a comma is the decimal point.
static bool set_marks(const struct student *student, size_t column, bool replace)
{
    const char *const marks =
        replaced(student->total, "[.]", book.csv.separator == ';' ? "," : ".");
    const char *const old = row_text(student->row, column);
    const bool is_free = *old == '\0' || same(old, "Needs Grading"); // Blackboard's empty cell
    if (!is_free)
        report(student,
               words(replace ? "%s replaces %s" : "%s does not replace %s without REPLACE=1", marks,
                     old));
    if (is_free || replace)
        row_set(student->row, column, marks);
    return is_free || replace;
}

static void fill(size_t column, bool replace)
{
    size_t filled = 0;
    for (const struct student *student = book.students; student < book.end; student++) {
        for (size_t i = 0; i < book.header->count; i++)
            if (book.roles[i] != OTHER && matches(row_text(student->row, i), "^[0-9.,]+E[+]"))
                printf("Line %zu of the gradebook has the ID %s, which a spreadsheet has rounded. "
                       "Export it again.\n",
                       student->row->line, row_text(student->row, i));
        if (student->claims == 0)
            report(student, "Handed in nothing");
        else if (student->claims > 1)
            report(student, "Not filled in, since several submissions match");
        else if (same(student->total, "-"))
            report(student, "Not filled in, since an answer could not be marked");
        else
            filled += set_marks(student, column, replace);
    }
    printf("The marks of %zu students are in the column \"%s\".\n", filled,
           row_text(book.header, column));
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 8)
        die("usage: gradebook NAME FILE COLUMN [TOTALS FULL-MARKS OUTPUT keep|replace]");
    if (!read_book(read_file(argv[2], argv[1]), argv[1]))
        die("%s has no header with a column such as ID, Identifier or Username. Use the "
            "platform's own export, saved as CSV.",
            argv[1]);
    const size_t column = choose_column(argv[1], argv[3]);
    if (argc == 4)
        return 0;

    match_work(csv_read(read_file(argv[4], argv[4]), '\t'));
    fill(column, same(argv[7], "replace"));
    const double maximum = maximum_of(column), full = strtod(argv[5], NULL);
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
