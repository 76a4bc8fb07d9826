#include "book.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    {"Last name", LAST_NAME}, {"Group", GROUP},
    {"Team", GROUP},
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
        names_students |= role_of(row_text(row, i)) != OTHER && role_of(row_text(row, i)) != GROUP;
    return names_students && row->count > 1;
}

// The separator is the one with which some row is a header.
static bool find_header(struct book *book, const char *text)
{
    for (const char *separator = ",;\t"; *separator != '\0'; separator++) {
        const struct csv csv = csv_read(text, *separator);
        for (size_t row = 0; row < csv.count; row++)
            if (is_header(&csv.rows[row])) {
                *book = (struct book){.csv = csv, .header = row};
                return true;
            }
    }
    return false;
}

// Canvas writes "Lab 1 (555)", and Blackboard "Lab 1 [Total Pts: 30 Score] |555".
static bool is_assignment(const char *title)
{
    const char *const bracket = strrchr(title, '('), *const bar = strrchr(title, '|');
    if (bar != NULL && bar[1] != '\0' && bar[1 + strspn(bar + 1, DIGITS)] == '\0')
        return strstr(title, "Total [") != title && strstr(title, "Weighted Total [") != title;
    return strcasecmp(title, "Grade") == 0 ||
           (bracket != NULL && bracket[1] != ')' &&
            strcmp(bracket + 1 + strspn(bracket + 1, DIGITS), ")") == 0);
}

// "Lab 1" names "Lab 1 (555)" and not "Lab 10 (556)".
static bool is_named(const char *title, const char *wanted)
{
    const size_t length = strlen(wanted);
    return strncasecmp(title, wanted, length) == 0 &&
           (title[length] == '\0' || (is_assignment(title) && title[length] == ' ' &&
                                      strchr("([|", title[length + 1]) != NULL));
}

size_t book_choose_column(const struct book *book, const char *name, const char *wanted)
{
    const struct row *const header = book_header(book);
    if (wanted[0] == '\0' && moodle_grade_column(header) != NONE)
        return moodle_grade_column(header);
    size_t assignments = 0, fitting = 0, last = NONE;
    for (size_t i = 0; i < header->count; i++) {
        const char *const title = row_text(header, i);
        assignments += is_assignment(title);
        if (book->roles[i] == OTHER &&
            (wanted[0] != '\0' ? is_named(title, wanted) : is_assignment(title))) {
            fitting++;
            last = i;
        }
    }
    if (fitting == 1)
        return last;

    fprintf(stderr, "Say which column of %s gets the marks, as in COLUMN=\"Lab 1\". It has:\n",
            name);
    for (size_t i = 0; i < header->count; i++)
        if (assignments > 0 ? is_assignment(row_text(header, i)) : book->roles[i] == OTHER)
            fprintf(stderr, "    %s\n", row_text(header, i));
    exit(2);
}

bool book_read(struct book *book, const char *text, const char *name)
{
    if (!find_header(book, text))
        return false;
    csv_need_closed_quotes(&book->csv, name);
    const struct row *const header = book_header(book);
    book->roles = resize(NULL, header->count, sizeof *book->roles);
    for (size_t i = 0; i < header->count; i++)
        book->roles[i] = role_of(row_text(header, i));

    // In another language, Moodle's columns are known by their places: the ID and the name come
    // first, and a group stands just before the grade.
    const size_t grade = moodle_grade_column(header);
    if (grade != NONE && book->roles[0] <= CANVAS_ID) {
        book->roles[0] = MOODLE_ID;
        if (grade > 1 && book->roles[1] == OTHER)
            book->roles[1] = FULL_NAME;
        if (book->roles[grade - 1] == OTHER)
            book->roles[grade - 1] = GROUP;
    }
    return true;
}

const struct row *book_header(const struct book *book)
{
    return &book->csv.rows[book->header];
}

const char *book_text(const struct book *book, size_t row, enum role role)
{
    const struct row *const cells = &book->csv.rows[row];
    for (size_t i = 0; i < book_header(book)->count; i++)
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
    const struct row *const header = book_header(book);
    const char *const points = strstr(row_text(header, book->column), "Pts:");
    if (points != NULL)
        return strtod(points + strlen("Pts:"), NULL);
    const bool in_next_column = moodle_grade_column(header) == book->column;
    for (size_t row = book->header + 1; row < book->csv.count; row++)
        if (in_next_column ? is_student(book, row) : is_points_possible(book, row))
            return strtod(row_text(&book->csv.rows[row], book->column + in_next_column), NULL);
    return 0;
}
