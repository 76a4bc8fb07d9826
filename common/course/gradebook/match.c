// Finds the students, or the group, who handed in each piece of work. The work has keys, which are
// "canvas:ID", "moodle:ID", "login:USERNAME, NUMBER OR ADDRESS", "folder:ANY OF THESE, OR A NAME"
// or "group:NAME". Each student gets keys of the same kinds, and both are spelt plainly.
#include "book.h"

#include <ctype.h>

enum { TOTAL, WHO, FIRST_KEY }; // the columns of the totals

static const char *in_lower_case(char *text)
{
    for (char *c = text; *c != '\0'; c++)
        *c = (char)tolower((unsigned char)*c);
    return text;
}

// A number loses what a spreadsheet adds or drops: '0012345, ="12345", 12,345 and 12345.0.
static const char *plain_id(const char *text)
{
    char *const id = replaced(replaced(text, "^['=\"]+", ""), "\".*", "");
    if (!matches(id, "^[0-9.,' ]+$"))
        return in_lower_case(id);
    return replaced(replaced(id, "[.,]00?$|[^0-9]", ""), "^0+", "");
}

// Platforms leave signs out of the names of files. Moodle spells an & as &amp; or as amp;.
static const char *letters_of(const char *text)
{
    return in_lower_case(replaced(text, "amp;|[[:punct:][:space:]]", ""));
}

// The same, with "Last, First" turned round.
static const char *plain_name(const char *name)
{
    const size_t comma = strcspn(name, ",");
    return letters_of(words("%s%.*s", name + comma, (int)comma, name));
}

static void add_key(struct student *student, const char *kind, const char *plain)
{
    if (*plain != '\0')
        append(&student->keys, words("%s:%s", kind, plain));
}

static void add_keys(struct student *student)
{
    add_key(student, "name", plain_name(student->as[FULL_NAME]));
    add_key(student, "name",
            letters_of(words("%s%s", student->as[FIRST_NAME], student->as[LAST_NAME])));
    for (size_t i = 0; i < book.header->count; i++) {
        const char *const text = row_text(student->row, i);
        if (book.roles[i] == CANVAS_ID || book.roles[i] == LOGIN) {
            add_key(student, book.roles[i] == LOGIN ? "login" : "canvas", plain_id(text));
            add_key(student, "folder", plain_id(text));
        } else if (book.roles[i] == MOODLE_ID) { // "Participant 12", in the site's language
            add_key(student, "moodle", plain_id(replaced(text, "^[^0-9]+", "")));
        } else if (book.roles[i] == GROUP && *letters_of(text) != '\0') {
            append(&student->groups, text);
            append(&student->plain_groups, letters_of(text));
        }
    }
}

// Whether `name` has each run of the letters a to z that is in `cell`, in any order. So accents
// do not count, however each file spells them.
static bool has_words_of(const char *name, const char *cell)
{
    if (!matches(cell, "[a-z]"))
        return strstr(letters_of(name), letters_of(cell)) != NULL;
    const struct list runs = split(in_lower_case(replaced(cell, "[^a-z]+", " ")), " ");
    for (size_t i = 0; i < runs.count; i++)
        if (strstr(in_lower_case(words("%s", name)), runs.items[i]) == NULL)
            return false;
    return true;
}

// Whether `name`, from a download, could stand for the student. A group's name does not. With
// anonymous marking, Moodle calls each student "Participant", as it does in their ID.
static bool could_be_called(const struct student *student, const char *name)
{
    const char *const full = student->as[FULL_NAME], *const id = student->as[MOODLE_ID];
    if (*id != '\0' && has_words_of(name, id))
        return true;
    return *full != '\0' ? has_words_of(name, full) : *student->as[GROUP] == '\0';
}

static void claim(struct student *student, const struct row *work)
{
    student->claims++;
    student->total = row_text(work, TOTAL);
}

// Each claim_ function returns whether it has settled the work, by a claim or by a message.
static bool claim_group(const struct row *work, const char *name, bool exactly)
{
    struct list found = {NULL, 0};
    for (struct student *student = book.students; student < book.end; student++) {
        const size_t at = position(exactly ? student->groups : student->plain_groups, name);
        if (at < student->groups.count)
            append_once(&found, student->groups.items[at]);
    }
    if (found.count > 1)
        printf("%s could be the group %s or %s, so the %s marks are not in the gradebook.\n",
               row_text(work, WHO), found.items[0], found.items[1], row_text(work, TOTAL));
    for (struct student *student = book.students; found.count == 1 && student < book.end; student++)
        if (has(student->groups, found.items[0]))
            claim(student, work);
    return found.count > 0;
}

// A group's work has the group's name. With it, Canvas gives the ID of one member, and Moodle the
// ID of the group, which some student may have too.
static bool claim_student(const struct row *work, const char *kind, const char *id)
{
    const char *const who = row_text(work, WHO), *const total = row_text(work, TOTAL);
    const char *const key = words("%s:%s", kind, plain_id(id));
    const char *const name = same(kind, "folder") ? words("name:%s", plain_name(id)) : "";
    struct student *found = NULL;
    for (struct student *student = book.students; student < book.end; student++) {
        if (!has(student->keys, key) && !has(student->keys, name))
            continue;
        if (found != NULL) {
            printf("%s matches several rows in the gradebook, so the %s marks are not in it.\n",
                   who, total);
            return true;
        }
        found = student;
    }
    if (found == NULL)
        return false;
    if (same(kind, "moodle") && !could_be_called(found, who)) {
        report(found, words("%s may be a group, but the gradebook has none of that name. Its %s "
                            "marks are not given to the student who has its number",
                            who, total));
        return true;
    }
    // Canvas would not know 12345.0 or 12,345, so the ID is put back as the download has it.
    for (size_t i = 0; same(kind, "canvas") && i < book.header->count; i++)
        if (book.roles[i] == CANVAS_ID)
            row_set(found->row, i, id);
    if (same(kind, "canvas") && !could_be_called(found, who))
        report(found, words("%s may be a group, and Canvas's files do not say who is in it. Add a "
                            "column Group to the gradebook, or its marks go only to",
                            who));
    claim(found, work);
    return true;
}

// The first of the work's keys that matches anyone decides.
static bool claim_work(const struct row *work)
{
    for (size_t i = FIRST_KEY; i < work->count; i++) {
        const char *const kind = split(row_text(work, i), ":").items[0];
        const char *const id = replaced(row_text(work, i), "^[a-z]+:", "");
        if (!same(kind, "group")
                ? claim_student(work, kind, id)
                : claim_group(work, id, true) || claim_group(work, letters_of(id), false))
            return true;
    }
    return false;
}

void match_work(struct csv totals)
{
    for (struct student *student = book.students; student < book.end; student++)
        add_keys(student);
    for (const struct row *work = totals.rows; work != totals.end; work++)
        if (!claim_work(work))
            printf("%s matches nobody in the gradebook, so the %s marks are not in it. If it is a "
                   "group, name it beside each member, in a column Group.\n",
                   row_text(work, WHO), row_text(work, TOTAL));
}
