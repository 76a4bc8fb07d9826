// The students who get a worksheet.
#include "roster.h"

#include "course/gradebook/book.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STUDENTS = 5000 };

struct roster {
    struct student *students;
    size_t count;
};

static bool is_taken(const struct roster *roster, const struct student *student)
{
    for (size_t i = 0; i < roster->count; i++)
        if (strcmp(roster->students[i].name, student->name) == 0)
            return true;
    return false;
}

// The name is those of the three parts that are not empty. A second student of that name gets
// "(2)".
static void add(struct roster *roster, const char *const parts[static 3])
{
    char name[200] = "";
    for (size_t i = 0; i < 3; i++)
        if (parts[i][0] != '\0')
            snprintf(name + strlen(name), sizeof name - strlen(name), "%s%s",
                     name[0] != '\0' ? " " : "", parts[i]);
    if (name[0] == '\0')
        return;
    if (roster->count == MOST_STUDENTS)
        errx(2, "the roster has more than %d students.", MOST_STUDENTS);

    struct student student;
    snprintf(student.name, sizeof student.name, "%s", name);
    for (unsigned copy = 2; is_taken(roster, &student); copy++)
        snprintf(student.name, sizeof student.name, "%s (%u)", name, copy);
    roster->students = resize(roster->students, roster->count + 1, sizeof student);
    roster->students[roster->count++] = student;
}

static void add_from_book(struct roster *roster, const struct book *book, size_t row)
{
    const char *id = "";
    for (enum role role = LOGIN; role >= CANVAS_ID && id[0] == '\0'; role--)
        id = book_text(book, row, role);
    const char *const full = book_text(book, row, FULL_NAME);
    if (full[0] != '\0')
        add(roster, (const char *[]){full, id, ""});
    else
        add(roster, (const char *[]){book_text(book, row, FIRST_NAME),
                                     book_text(book, row, LAST_NAME), id});
}

struct student *read_roster(const char *path, const char *name, size_t *count)
{
    char *const text = read_file(path, name);
    struct roster roster = {NULL, 0};
    struct book book;
    if (book_read(&book, text, name)) {
        for (size_t row = 0; row < book.csv.count; row++)
            if (is_student(&book, row))
                add_from_book(&roster, &book, row);
    } else {
        const struct csv list = csv_read(text, '\t');
        csv_need_closed_quotes(&list, name);
        for (const struct row *row = list.rows; row != list.rows + list.count; row++)
            if (roster.count > 0 ||
                role_of(row_text(row, 0)) == OTHER) // not a title such as "Name"
                add(&roster,
                    (const char *[]){row_text(row, 0), row_text(row, 1), row_text(row, 2)});
    }
    free(text);
    if (roster.count == 0)
        errx(2, "%s names no student. Put a name on each line, or use the platform's gradebook.",
             name);
    *count = roster.count;
    return roster.students;
}
