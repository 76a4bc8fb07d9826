// worksheets NAME ROSTER SEED SHOWN
//
// Writes into the current folder a sheet for each student, all.html to print, and key.csv.
// Messages call the roster NAME. The code that the sheets show is read from the folder SHOWN.
#include "csv/csv.h"
#include "questions.h"
#include "roster.h"

#include <ctype.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *create(const char *path)
{
    FILE *const file = fopen(path, "wx");
    if (file == NULL)
        err(2, "%s", path);
    return file;
}

static void finish(FILE *file)
{
    if (fclose(file) != 0)
        err(2, "cannot write a worksheet");
}

static FILE *create_page(const char *path)
{
    FILE *const file = create(path);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta "
          "charset=\"utf-8\">\n<title>Worksheet</title>\n<style>\n"
          "body { max-width: 46em; margin: auto; font: 10pt/1.25 sans-serif; }\n"
          "section { break-after: page; } h1 { font-size: 14pt; } h2 { font-size: 11pt; margin: "
          "0.6em 0 0; }\n"
          "h1::before { content: 'GPU reductions: '; }\n"
          "p, pre { margin: 0.4em 0; white-space: pre-wrap; }\n"
          "pre { margin-left: 2em; } hr { margin-top: 2.2em; }\n</style>\n",
          file);
    return file;
}

static void write_element(FILE *to, const char *tag, const char *text)
{
    fprintf(to, "<%s>", tag);
    for (; *text != '\0'; text++)
        if (strchr("<>&", *text) != NULL)
            fprintf(to, "&#%d;", *text);
        else
            fputc(*text, to);
    fprintf(to, "</%s>\n", tag);
}

static void write_sheet(FILE *to, const char *name, const struct question *questions,
                        const char *shown)
{
    fputs("<section>\n", to);
    write_element(to, "h1", name);
    write_element(to, "p",
                  "Predict each result by hand, and show your working. t is threadIdx.x, and "
                  "blocks are numbered from 0.");
    for (size_t i = 0; i < QUESTIONS; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", shown, questions[i].code);
        char *const code = read_file(path, path);
        fprintf(to, "<h2>%zu. %s</h2>\n", i + 1, question_titles[i]);
        write_element(to, "p", questions[i].given.s);
        write_element(to, "pre", code);
        write_element(to, "p", questions[i].wanted);
        fputs("<hr>\n", to);
        free(code);
    }
    fputs("</section>\n", to);
}

// A spreadsheet runs a cell that starts with = + - or @, quoted or not, unless ' comes first.
static void write_key(FILE *to, const char *name, const char *path,
                      const struct question *questions)
{
    fputs(strchr("=+-@", name[0]) != NULL ? "\"'" : "\"", to);
    for (; *name != '\0'; name++) {
        if (*name == '"')
            fputc('"', to);
        fputc(*name, to);
    }
    fprintf(to, "\",%s", path);
    for (size_t i = 0; i < QUESTIONS; i++)
        fprintf(to, ",%s", questions[i].answer.s);
    fputc('\n', to);
}

// From the seed and the name alone, so that a student who joins late changes no other sheet.
static struct random random_for(uint64_t seed, const char *name)
{
    struct random random = {seed};
    for (; *name != '\0'; name++)
        random.state = random_bits(&random) + (unsigned char)*name;
    return random;
}

// As in "001-Student-One.html".
static void name_file(char *path, size_t size, size_t number, const char *name)
{
    size_t length = (size_t)snprintf(path, size, "%03zu-", number);
    for (; *name != '\0' && length + sizeof ".html" < size; name++)
        if (isalnum((unsigned char)*name) || (unsigned char)*name > 127)
            path[length++] = *name;
        else if (path[length - 1] != '-')
            path[length++] = '-';
    length -= path[length - 1] == '-';
    snprintf(path + length, size - length, ".html");
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: worksheets NAME ROSTER SEED SHOWN");
    size_t count;
    struct student *const students = read_roster(argv[2], argv[1], &count);
    FILE *const all = create_page("all.html"), *const key = create("key.csv");
    fputs("student,sheet", key);
    for (size_t i = 0; i < QUESTIONS; i++)
        fprintf(key, ",%zu. %s", i + 1, question_titles[i]);
    fputc('\n', key);

    for (size_t i = 0; i < count; i++) {
        const char *const name = students[i].name;
        struct random random = random_for(strtoull(argv[3], NULL, 10), name);
        struct question questions[QUESTIONS];
        ask(&random, questions);
        char path[240];
        name_file(path, sizeof path, i + 1, name);
        FILE *const sheet = create_page(path);
        write_sheet(sheet, name, questions, argv[4]);
        finish(sheet);
        write_sheet(all, name, questions, argv[4]);
        write_key(key, name, path, questions);
    }
    finish(all);
    finish(key);
    free(students);
    return 0;
}
