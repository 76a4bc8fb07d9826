// Whether a row of the gradebook is the student who handed in some work.
#include "match.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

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

// Only the letters and digits, with "Last, First" turned round.
static struct plain plain_name(const char *first, const char *last)
{
    struct plain whole, name = {""};
    const char *const comma = strchr(first, ',');
    if (comma != NULL)
        snprintf(whole.s, sizeof whole.s, "%s%.*s", comma, (int)(comma - first), first);
    else
        snprintf(whole.s, sizeof whole.s, "%s%s", first, last);
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)whole.s; *c != '\0'; c++)
        if (isalnum(*c) || *c > 127)
            name.s[length++] = (char)tolower(*c);
    return name;
}

static bool same(struct plain x, struct plain y)
{
    return x.s[0] != '\0' && strcmp(x.s, y.s) == 0;
}

static bool has_id(const struct book *book, size_t row, enum role role, const char *id)
{
    for (size_t i = 0; i < book->table.rows[book->header].count; i++) {
        const char *text = row_text(&book->table.rows[row], i);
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

bool is_rounded(const char *text)
{
    const size_t digits = strspn(text, DIGITS ".,");
    return digits > 0 && toupper((unsigned char)text[digits]) == 'E' && text[digits + 1] == '+';
}
