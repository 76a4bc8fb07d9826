// Preprocessed C++ as a list of tokens, each of which can be edited without moving any line.
#ifndef TOKENS_H
#define TOKENS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct file {
    char *quoted; // its name, as a string literal
    bool users;   // not a system header, nor one of the simulator's
    struct file *next;
};

// Where a token is: in a function that runs only on the device, on both sides, or in neither.
enum side { OUTSIDE, DEVICE, BOTH };

// Punctuation is one token a character, except "::". The list starts and ends with empty tokens.
struct token {
    const char *text;
    size_t length;
    const struct file *file;
    long line;
    enum side side;
    const char *before, *instead, *after; // the edits; NULL for none
};

struct source {
    char *text;
    struct token *first;
    struct file *files;
};

struct source read_source(FILE *from);
void write_source(const struct source *source, FILE *to);

bool is(const struct token *token, const char *text);
bool is_any(const struct token *token, const char *words); // words with a space on each side
bool is_name(const struct token *token);
bool same(const struct token *a, const struct token *b);

enum { MOST_NAMES = 4096 };
struct names {
    const struct token *name[MOST_NAMES];
    size_t count;
};
bool has(const struct names *names, const struct token *name);

// The bracket that matches this one, in either direction. Angle brackets count too.
struct token *partner(struct token *bracket);

// The token after this one, or after its partner if it opens a (), [] or {} pair.
struct token *skip(struct token *token);

void *need(void *memory); // ends the program if it is NULL

// New strings, which live until the program ends.
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
char *spell(const struct token *first, const struct token *end);

#endif
