// worksheets NAME ROSTER SEED SHOWN
//
// Writes into the current folder a sheet for each student, all.html to print, and key.csv.
// Messages call the roster NAME. The code that the sheets show is read from the folder SHOWN.
#include "course/gradebook/book.h"
#include "questions.h"

enum { MOST_STUDENTS = 5000 };

static const char PAGE[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Worksheet</title>\n"
    "<style>\nbody { max-width: 46em; margin: auto; font: 10pt/1.25 sans-serif; }\n"
    "section { break-after: page; } h1 { font-size: 14pt; }\n"
    "h2 { font-size: 11pt; margin: 0.6em 0 0; } h1::before { content: 'GPU reductions: '; }\n"
    "p, pre { margin: 0.4em 0; white-space: pre-wrap; }\n"
    "pre { margin-left: 2em; } hr { margin-top: 2.2em; }\n</style>\n";

static struct list names; // with an ID after each, if the roster has one. No two are the same

// The name is those of the three parts that are not empty.
static void add_name(const char *first, const char *second, const char *third)
{
    const char *const name =
        replaced(replaced(words("%s\t%s\t%s", first, second, third), "^\t+|\t+$", ""), "\t+", " ");
    const char *unique = name;
    for (unsigned copy = 2; has(names, unique); copy++)
        unique = words("%s (%u)", name, copy);
    if (*name != '\0')
        append(&names, unique);
    if (names.count > MOST_STUDENTS)
        die("the roster has more than %d students.", MOST_STUDENTS);
}

// From a platform's gradebook, or a name on each line.
static void read_roster(const char *text, const char *file)
{
    if (!read_book(text, file)) {
        const struct csv list = csv_read(text, '\t');
        csv_need_closed_quotes(&list, file);
        for (const struct row *row = list.rows; row != list.end; row++)
            if (names.count > 0 || role_of(row_text(row, 0)) == OTHER) // not a title such as "Name"
                add_name(row_text(row, 0), row_text(row, 1), row_text(row, 2));
    }
    for (const struct student *student = book.students; student != book.end; student++) {
        const char *const *const as = student->as;
        const char *const id = as[*as[LOGIN] ? LOGIN : *as[MOODLE_ID] ? MOODLE_ID : CANVAS_ID];
        if (*as[FULL_NAME] != '\0')
            add_name(as[FULL_NAME], id, "");
        else
            add_name(as[FIRST_NAME], as[LAST_NAME], id);
    }
    if (names.count == 0)
        die("%s names no student. Put a name on each line, or use the platform's gradebook.", file);
}

static void add_to_file(const char *path, const char *text)
{
    FILE *const file = fopen(path, "a");
    if (file == NULL || fputs(text, file) < 0 || fclose(file) != 0)
        err(2, "%s", path);
}

// The questions follow from the seed and the name alone, so that a student who joins late changes
// no other sheet.
static void write_sheet(size_t number, const char *name, struct random random, const char *shown)
{
    for (const char *c = name; *c != '\0'; c++)
        random.state = random_bits(&random) + (unsigned char)*c;
    struct question questions[QUESTIONS];
    ask(random, questions);

    const char *sheet =
        words("<section>\n<h1>%s</h1>\n<p>Predict each result by hand, and show your "
              "working. t is threadIdx.x, and blocks are numbered from 0.</p>\n",
              escaped(name));
    const char *titles = "student,sheet", *answers = "";
    for (size_t i = 0; i < QUESTIONS; i++) {
        const struct question q = questions[i];
        sheet = words("%s<h2>%zu. %s</h2>\n<p>%s</p>\n<pre>%s</pre>\n<p>%s</p>\n<hr>\n", sheet,
                      i + 1, q.title, q.given,
                      escaped(read_file(words("%s/%s", shown, q.code), q.code)), q.wanted);
        titles = words("%s,%zu. %s", titles, i + 1, q.title);
        answers = words("%s,%s", answers, q.answer);
    }
    const char *const stem = replaced(words("%03zu-%s", number, name), "[[:punct:] ]+", "-");
    const char *const path = words("%s.html", replaced(first_part(stem, 200), "-$", ""));
    add_to_file(path, words("%s%s</section>\n", PAGE, sheet));
    add_to_file("all.html", words("%s%s</section>\n", number == 1 ? PAGE : "", sheet));
    if (number == 1)
        add_to_file("key.csv", words("%s\n", titles));
    // A spreadsheet runs a cell that starts with = + - or @, quoted or not, unless ' comes first.
    add_to_file("key.csv", words("\"%s%s\",%s%s\n", matches(name, "^[-=+@]") ? "'" : "",
                                 replaced(name, "\"", "\"\""), path, answers));
}

int main(int argc, char **argv)
{
    if (argc != 5)
        die("usage: worksheets NAME ROSTER SEED SHOWN");
    read_roster(read_file(argv[2], argv[1]), argv[1]);
    for (size_t i = 0; i < names.count; i++)
        write_sheet(i + 1, names.items[i], (struct random){strtoull(argv[3], NULL, 10)}, argv[4]);
    return 0;
}
