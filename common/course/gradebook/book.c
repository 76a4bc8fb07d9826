#include "book.h"

struct book book;
static const struct row *points_possible; // a row of Canvas's, which is no student

enum role role_of(const char *title)
{
    static const char *const titles[] = {
        [CANVAS_ID] = "^ID$",
        [MOODLE_ID] = "^Identifier$",
        [LOGIN] = "^(SIS (User|Login) ID|Username|Student ID|ID number|SID|Email( address)?)$",
        [FULL_NAME] = "^(Student|Full name|Name)$",
        [FIRST_NAME] = "^First name$",
        [LAST_NAME] = "^Last name$",
        [GROUP] = "^(Group|Team)$"};
    for (enum role role = CANVAS_ID; role <= GROUP; role++)
        if (matches(title, titles[role]))
            return role;
    return OTHER;
}

// In any language, Moodle's "Grade" is the title that "Last modified (grade)" has in brackets.
// Returns 0 if there is none.
static size_t moodle_grade_column(const struct row *header)
{
    for (size_t i = 0; i < header->count; i++) {
        const char *const bracket = strrchr(row_text(header, i), '(');
        for (size_t j = 1; bracket != NULL && !same(bracket, "()") && j < i; j++)
            if (strcasecmp(bracket, words("(%s)", row_text(header, j))) == 0)
                return j;
    }
    return 0;
}

static bool is_header(const struct row *row)
{
    bool names_students = moodle_grade_column(row) != 0;
    for (size_t i = 0; i < row->count; i++)
        names_students |= role_of(row_text(row, i)) != OTHER && role_of(row_text(row, i)) != GROUP;
    return names_students && row->count > 1;
}

// The separator is the one with which some row is a header.
static bool find_header(const char *text)
{
    for (const char *separator = ",;\t"; *separator != '\0'; separator++) {
        book.csv = csv_read(text, *separator);
        for (book.header = book.csv.rows; book.header != book.csv.end; book.header++)
            if (is_header(book.header))
                return true;
    }
    return false;
}

static void add_row(struct row *row)
{
    struct student student = {.row = row};
    bool is_named = false;
    for (enum role role = CANVAS_ID; role <= GROUP; role++) {
        student.as[role] = "";
        for (size_t i = 0; i < book.header->count && *student.as[role] == '\0'; i++)
            student.as[role] = book.roles[i] == role ? row_text(row, i) : "";
        is_named |= role != GROUP && *student.as[role] != '\0';
    }
    if (matches(student.as[FULL_NAME], "^Points Possible$"))
        points_possible = row;
    else if (is_named)
        *book.end++ = student;
}

bool read_book(const char *text, const char *name)
{
    if (!find_header(text))
        return false;
    csv_need_closed_quotes(&book.csv, name);
    book.roles = zeroed(book.header->count, sizeof *book.roles);
    for (size_t i = 0; i < book.header->count; i++)
        book.roles[i] = role_of(row_text(book.header, i));

    // In another language, Moodle's columns are known by their places: the ID and the name come
    // first, and a group stands just before the grade.
    const size_t grade = moodle_grade_column(book.header);
    if (grade != 0 && book.roles[0] <= CANVAS_ID) {
        book.roles[0] = MOODLE_ID;
        if (grade > 1 && book.roles[1] == OTHER)
            book.roles[1] = FULL_NAME;
        if (book.roles[grade - 1] == OTHER)
            book.roles[grade - 1] = GROUP;
    }
    book.students = book.end = zeroed((size_t)(book.csv.end - book.header), sizeof *book.students);
    for (struct row *row = book.header + 1; row < book.csv.end; row++)
        add_row(row);
    return true;
}

// Canvas writes "Lab 1 (555)", and Blackboard "Lab 1 [Total Pts: 30 Score] |555".
static bool is_assignment(const char *title)
{
    return matches(title, "^Grade$|[(][0-9]+[)]$|[|][0-9]+$") &&
           !matches(title, "^(Weighted )?Total [[].*[|][0-9]+$");
}

// "Lab 1" names "Lab 1 (555)" and not "Lab 10 (556)".
static bool is_called(const char *title, const char *wanted)
{
    const size_t length = strlen(wanted);
    return strncasecmp(title, wanted, length) == 0 &&
           (title[length] == '\0' || (is_assignment(title) && matches(title + length, "^ [[(|]")));
}

size_t choose_column(const char *name, const char *wanted)
{
    if (*wanted == '\0' && moodle_grade_column(book.header) != 0)
        return moodle_grade_column(book.header);
    size_t assignments = 0, fitting = 0, last = 0;
    for (size_t i = 0; i < book.header->count; i++) {
        const char *const title = row_text(book.header, i);
        assignments += is_assignment(title);
        if (book.roles[i] == OTHER && (*wanted ? is_called(title, wanted) : is_assignment(title))) {
            fitting++;
            last = i;
        }
    }
    if (fitting == 1)
        return last;
    fprintf(stderr, "Say which column of %s gets the marks, as in COLUMN=\"Lab 1\". It has:\n",
            name);
    for (size_t i = 0; i < book.header->count; i++)
        if (assignments > 0 ? is_assignment(row_text(book.header, i)) : book.roles[i] == OTHER)
            fprintf(stderr, "    %s\n", row_text(book.header, i));
    exit(2);
}

double maximum_of(size_t column)
{
    const char *const points = strstr(row_text(book.header, column), "Pts:");
    if (points != NULL)
        return strtod(points + strlen("Pts:"), NULL);
    if (column != 0 && column == moodle_grade_column(book.header) && book.end > book.students)
        return strtod(row_text(book.students->row, column + 1), NULL);
    return points_possible == NULL ? 0 : strtod(row_text(points_possible, column), NULL);
}

void report(const struct student *student, const char *what)
{
    printf("%s: ", what);
    for (size_t i = 0, shown = 0; i < book.header->count && shown < 3; i++)
        if (book.roles[i] != OTHER && book.roles[i] != GROUP && *row_text(student->row, i) != '\0')
            printf("%s%s", shown++ > 0 ? " / " : "", row_text(student->row, i));
    printf(" (line %zu)\n", student->row->line);
}
