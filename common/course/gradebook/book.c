// What the rows and columns of a platform's gradebook mean.
#include "book.h"

#include <err.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

static const size_t NONE = SIZE_MAX;

static const struct {
    const char *title;
    enum role role;
} titles[] = {
    {"ID", CANVAS_ID},        {"Identifier", MOODLE_ID},
    {"SIS User ID", LOGIN},   {"SIS Login ID", LOGIN},
    {"Username", LOGIN},      {"Student ID", LOGIN},
    {"ID number", LOGIN},     {"SID", LOGIN},
    {"Email", LOGIN},         {"Email address", LOGIN},
    {"Student", FULL_NAME},   {"Full name", FULL_NAME},
    {"Name", FULL_NAME},      {"First name", FIRST_NAME},
    {"Last name", LAST_NAME},
};

enum role role_of(const char *title)
{
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++)
        if (strcasecmp(title, titles[i].title) == 0)
            return titles[i].role;
    return OTHER;
}

// In any language, Moodle's "Grade" is the title that "Last modified (grade)" has in brackets.
static size_t moodle_grade_column(const struct row *header)
{
    for (size_t i = 0; i < header->count; i++) {
        const char *const bracket = strrchr(row_text(header, i), '(');
        for (size_t j = 1; bracket != NULL && j < i; j++) {
            const size_t length = strlen(row_text(header, j));
            if (length > 0 && strncasecmp(bracket + 1, row_text(header, j), length) == 0 &&
                strcmp(bracket + 1 + length, ")") == 0)
                return j;
        }
    }
    return NONE;
}

static bool is_header(const struct row *row)
{
    bool names_students = moodle_grade_column(row) != NONE;
    for (size_t i = 0; i < row->count; i++)
        names_students |= role_of(row_text(row, i)) != OTHER;
    return names_students && row->count > 1;
}

// The separator is the one with which some row is a header.
static bool find_header(struct book *book, const char *text)
{
    for (const char *separator = ",;\t"; *separator != '\0'; separator++) {
        const struct table table = table_read(text, *separator);
        for (size_t row = 0; row < table.count; row++)
            if (is_header(&table.rows[row])) {
                *book = (struct book){.table = table, .header = row};
                return true;
            }
        table_free(&table);
    }
    return false;
}

// Canvas writes "Lab 1 (555)", and Blackboard "Lab 1 [Total Pts: 30 Score] |555".
static bool is_assignment(const char *title)
{
    const char *const bracket = strrchr(title, '('), *const bar = strrchr(title, '|');
    if (bar != NULL && bar[1] != '\0' && bar[1 + strspn(bar + 1, DIGITS)] == '\0')
        return strstr(title, "Total [") != title && strstr(title, "Weighted Total [") != title;
    return bracket != NULL && bracket[1] != ')' &&
           strcmp(bracket + 1 + strspn(bracket + 1, DIGITS), ")") == 0;
}

// "Lab 1" names "Lab 1 (555)" and not "Lab 10 (556)".
static bool is_named(const char *title, const char *wanted)
{
    const size_t length = strlen(wanted);
    return strncasecmp(title, wanted, length) == 0 &&
           (title[length] == '\0' || (is_assignment(title) && title[length] == ' ' &&
                                      strchr("([|", title[length + 1]) != NULL));
}

// Blackboard writes words such as "Needs Grading" where there is no mark yet.
static bool has_marks(const struct book *book, size_t column)
{
    for (size_t row = book->header + 1; row < book->table.count; row++)
        if (is_student(book, row) && strpbrk(row_text(&book->table.rows[row], column), DIGITS))
            return true;
    return false;
}

size_t book_choose_column(const struct book *book, const char *name, const char *wanted)
{
    const struct row *const header = &book->table.rows[book->header];
    if (wanted[0] == '\0' && moodle_grade_column(header) != NONE)
        return moodle_grade_column(header);
    size_t fitting = 0, unmarked = 0, last_fitting = NONE, last_unmarked = NONE;
    for (size_t i = 0; i < header->count; i++) {
        const char *const title = row_text(header, i);
        const bool fits = wanted[0] != '\0'
                              ? is_named(title, wanted)
                              : is_assignment(title) || strcasecmp(title, "Grade") == 0;
        if (!fits || book->roles[i] != OTHER)
            continue;
        fitting++;
        last_fitting = i;
        if (!has_marks(book, i)) {
            unmarked++;
            last_unmarked = i;
        }
    }
    if (fitting == 1 || (unmarked == 1 && wanted[0] == '\0'))
        return fitting == 1 ? last_fitting : last_unmarked;

    fprintf(stderr, "Say which column of %s gets the marks, as in COLUMN=\"Lab 1\". It has:\n",
            name);
    for (size_t i = 0; i < header->count; i++)
        if (book->roles[i] == OTHER)
            fprintf(stderr, "    %s\n", row_text(header, i));
    exit(2);
}

bool book_read(struct book *book, const char *text, const char *name)
{
    if (!find_header(book, text))
        return false;
    if (book->table.open_quote != 0)
        errx(2, "%s:%zu: a quote is never closed.", name, book->table.open_quote);
    const struct row *const header = &book->table.rows[book->header];
    book->roles = resize(NULL, header->count, sizeof *book->roles);
    for (size_t i = 0; i < header->count; i++)
        book->roles[i] = role_of(row_text(header, i));
    if (moodle_grade_column(header) != NONE && role_of(row_text(header, 0)) <= CANVAS_ID)
        book->roles[0] = MOODLE_ID; // in another language
    return true;
}

void book_free(const struct book *book)
{
    table_free(&book->table);
    free(book->roles);
}

const char *book_text(const struct book *book, size_t row, enum role role)
{
    const struct row *const cells = &book->table.rows[row];
    for (size_t i = 0; i < book->table.rows[book->header].count; i++)
        if (book->roles[i] == role && row_text(cells, i)[0] != '\0')
            return row_text(cells, i);
    return "";
}

static bool is_points_possible(const struct book *book, size_t row)
{
    return strcasecmp(book_text(book, row, FULL_NAME), "Points Possible") == 0;
}

bool is_student(const struct book *book, size_t row)
{
    bool named = false;
    for (enum role role = CANVAS_ID; role <= LAST_NAME; role++)
        named |= book_text(book, row, role)[0] != '\0';
    return row > book->header && named && !is_points_possible(book, row);
}

double book_maximum(const struct book *book)
{
    const struct row *const header = &book->table.rows[book->header];
    const char *const points = strstr(row_text(header, book->column), "Pts:");
    if (points != NULL)
        return strtod(points + strlen("Pts:"), NULL);
    const bool in_next_column = moodle_grade_column(header) == book->column;
    for (size_t row = book->header + 1; row < book->table.count; row++)
        if (in_next_column ? is_student(book, row) : is_points_possible(book, row))
            return strtod(row_text(&book->table.rows[row], book->column + in_next_column), NULL);
    return 0;
}
