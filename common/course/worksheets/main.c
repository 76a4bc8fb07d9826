// worksheets NAME ROSTER SEED
//
// Writes into the current folder a sheet for each student, all.html to print, and key.csv.
// Messages call the roster NAME.
#include "questions.h"
#include "roster.h"

#include <ctype.h>
#include <err.h>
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
          "p, pre { margin: 0.4em 0; } pre { margin-left: 2em; } hr { margin-top: 2.6em; "
          "}\n</style>\n",
          file);
    return file;
}

static void write_sheet(FILE *to, const char *name, const struct question *questions)
{
    fputs("<section>\n<h1>GPU reductions: ", to);
    for (; *name != '\0'; name++)
        if (strchr("<>&", *name) != NULL)
            fprintf(to, "&#%d;", *name);
        else
            fputc(*name, to);
    fputs("</h1>\n<p>Predict each result by hand, and show your working. t is threadIdx.x, and "
          "blocks are numbered from 0.</p>\n",
          to);
    for (size_t i = 0; i < QUESTIONS; i++)
        fprintf(to, "<h2>%zu. %s</h2>\n%s\n<hr>\n", i + 1, question_titles[i], questions[i].html);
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
        fprintf(to, ",%s", questions[i].answer);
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
    if (argc != 4)
        errx(2, "usage: worksheets NAME ROSTER SEED");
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
        write_sheet(sheet, name, questions);
        finish(sheet);
        write_sheet(all, name, questions);
        write_key(key, name, path, questions);
    }
    finish(all);
    finish(key);
    free(students);
    return 0;
}
