#define _GNU_SOURCE // for strcasestr
#include "match.h"

#include <ctype.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct plain {
    char s[512];
};

// In lower case. A number loses what a spreadsheet adds or drops: '0012345, 12,345 and 12345.0.
static struct plain plain_id(const char *text)
{
    struct plain id = {""};
    text += strspn(text, "'=\"");
    size_t end = strcspn(text, "\""), length = 0;
    const bool number = end > 0 && strspn(text, DIGITS ".,' ") == end;
    size_t zeros = 0;
    while (number && zeros < end && text[end - 1 - zeros] == '0')
        zeros++;
    if (number && (zeros == 1 || zeros == 2) && zeros < end && strchr(".,", text[end - 1 - zeros]))
        end -= zeros + 1;
    for (size_t i = 0; i < end && length + 1 < sizeof id.s; i++)
        if (!number || (isdigit((unsigned char)text[i]) && (length > 0 || text[i] != '0')))
            id.s[length++] = (char)tolower((unsigned char)text[i]);
    return id;
}

// Only the letters and digits, in lower case. Moodle spells an & as &amp; or as amp;.
static struct plain letters_of(const char *text)
{
    struct plain name = {""};
    for (size_t length = 0; *text != '\0' && length + 1 < sizeof name.s; text++)
        if (strncmp(text, "amp;", strlen("amp;")) == 0)
            text += strlen("amp");
        else if (isalnum((unsigned char)*text) || (unsigned char)*text > 127)
            name.s[length++] = (char)tolower((unsigned char)*text);
    return name;
}

// The same, with "Last, First" turned round.
static struct plain plain_name(const char *first, const char *last)
{
    struct plain whole;
    const char *const comma = strchr(first, ',');
    if (comma != NULL)
        snprintf(whole.s, sizeof whole.s, "%s%.*s", comma, (int)(comma - first), first);
    else
        snprintf(whole.s, sizeof whole.s, "%s%s", first, last);
    return letters_of(whole.s);
}

static bool same(struct plain x, struct plain y)
{
    return x.s[0] != '\0' && strcmp(x.s, y.s) == 0;
}

static bool has_id(const struct book *book, size_t row, enum role role, const char *id)
{
    for (size_t i = 0; i < book_header(book)->count; i++) {
        const char *text = row_text(&book->csv.rows[row], i);
        if (role == MOODLE_ID) // "Participant 12", in the site's language
            text += strcspn(text, DIGITS);
        if (book->roles[i] == role && same(plain_id(text), plain_id(id)))
            return true;
    }
    return false;
}

static bool has_name(const struct book *book, size_t row, const char *name)
{
    const struct plain wanted = plain_name(name, "");
    return same(wanted, plain_name(book_text(book, row, FULL_NAME), "")) ||
           same(wanted,
                plain_name(book_text(book, row, FIRST_NAME), book_text(book, row, LAST_NAME)));
}

bool matches(const struct book *book, size_t row, const char *key)
{
    const char *const id = key + strcspn(key, ":") + (strchr(key, ':') != NULL);
    if (strstr(key, "canvas:") == key)
        return has_id(book, row, CANVAS_ID, id);
    if (strstr(key, "moodle:") == key)
        return has_id(book, row, MOODLE_ID, id);
    if (strstr(key, "login:") == key)
        return has_id(book, row, LOGIN, id);
    return has_id(book, row, LOGIN, id) || has_id(book, row, CANVAS_ID, id) ||
           has_name(book, row, id);
}

const char *group_called(const struct book *book, size_t row, const char *name, bool exactly)
{
    for (size_t i = 0; i < book_header(book)->count; i++) {
        const char *const group = row_text(&book->csv.rows[row], i);
        if (book->roles[i] == GROUP && same(letters_of(group), letters_of(name)) &&
            (!exactly || strcmp(group, name) == 0))
            return group;
    }
    return NULL;
}

// Whether `name` has each run of the letters a to z that is in `cell`, in any order. So accents
// do not count, however each file spells them.
static bool has_words_of(const char *name, const char *cell)
{
    if (strpbrk(cell, LETTERS) == NULL)
        return strstr(letters_of(name).s, letters_of(cell).s) != NULL;
    while ((cell = strpbrk(cell, LETTERS)) != NULL) {
        struct plain word;
        snprintf(word.s, sizeof word.s, "%.*s", (int)strspn(cell, LETTERS), cell);
        if (strcasestr(name, word.s) == NULL)
            return false;
        cell += strlen(word.s);
    }
    return true;
}

// With anonymous marking, Moodle calls each student "Participant", as it does in their ID.
bool could_be_called(const struct book *book, size_t row, const char *name)
{
    const char *const full = book_text(book, row, FULL_NAME), *const id =
                                                                  book_text(book, row, MOODLE_ID);
    if (id[0] != '\0' && has_words_of(name, id))
        return true;
    return full[0] != '\0' ? has_words_of(name, full) : book_text(book, row, GROUP)[0] == '\0';
}

bool is_rounded(const char *text)
{
    const size_t digits = strspn(text, DIGITS ".,");
    return digits > 0 && toupper((unsigned char)text[digits]) == 'E' && text[digits + 1] == '+';
}
