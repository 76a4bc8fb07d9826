#define _GNU_SOURCE // for vasprintf
#include "words.h"

#include <regex.h>
#include <stdarg.h>

enum { MOST_FILE_BYTES = 16 << 20 };

static void *allocated(void *memory)
{
    if (memory == NULL)
        die("out of memory");
    return memory;
}

void *zeroed(size_t count, size_t size)
{
    return allocated(calloc(count + 1, size));
}

void *resize(void *memory, size_t count, size_t size)
{
    return allocated(reallocarray(memory, count + 1, size));
}

char *read_file(const char *path, const char *name)
{
    FILE *const file = fopen(path, "rb");
    char *const text = zeroed(MOST_FILE_BYTES + 1, 1);
    const size_t length = file == NULL ? 0 : fread(text, 1, MOST_FILE_BYTES + 1, file);
    if (file == NULL || ferror(file))
        err(2, "%s", name);
    fclose(file);
    if (length > MOST_FILE_BYTES)
        die("%s is too large: it is over %d MB.", name, MOST_FILE_BYTES >> 20);
    if (strlen(text) != length)
        die("%s is not plain text. If it is a spreadsheet, save it as CSV, in UTF-8.", name);
    return resize(text, length, 1);
}

char *words(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}

char *counted(size_t count, const char *noun)
{
    const char *const plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";
    return words("%zu %s%s", count, noun, count == 1 ? "" : plural);
}

char *first_part(const char *text, size_t bytes)
{
    size_t length = strnlen(text, bytes);
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return words("%.*s", (int)length, text);
}

// Each pattern is compiled once.
static const regex_t *compiled(const char *pattern)
{
    static struct list patterns;
    static regex_t programs[64];
    const size_t at = position(patterns, pattern);
    if (at == patterns.count && (at == sizeof programs / sizeof *programs ||
                                 regcomp(&programs[at], pattern, REG_EXTENDED | REG_ICASE) != 0))
        die("cannot compile the pattern %s", pattern);
    append_once(&patterns, pattern);
    return &programs[at];
}

bool matches(const char *text, const char *pattern)
{
    return regexec(compiled(pattern), text, 0, NULL, 0) == 0;
}

char *replaced(const char *text, const char *pattern, const char *with)
{
    char *const result = zeroed(strlen(text) + 1, strlen(with) + 1), *end = result;
    regmatch_t match;
    for (int flags = 0; regexec(compiled(pattern), text, 1, &match, flags) == 0;
         flags = REG_NOTBOL) {
        end += sprintf(end, "%.*s%s", (int)match.rm_so, text, with);
        text += match.rm_eo;
    }
    memcpy(end, text, strlen(text) + 1);
    return result;
}

// XML has no way to write most control characters, so they become spaces.
char *escaped(const char *text)
{
    text = replaced(text, "[\x01-\t\v-\x1f]", " ");
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): nothing is ever freed
    return replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
}

bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool is_digits(const char *text)
{
    return *text != '\0' && text[strspn(text, "0123456789")] == '\0';
}

bool is_among(const char *word, const char *choices)
{
    for (size_t length; *choices != '\0'; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (strncmp(word, choices, length) == 0 && word[length] == '\0')
            return true;
    }
    return false;
}

void append(struct list *list, const char *text)
{
    list->items = resize(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = text;
}

void append_once(struct list *list, const char *text)
{
    if (!has(*list, text))
        append(list, text);
}

bool has(struct list list, const char *text)
{
    return position(list, text) < list.count;
}

size_t position(struct list list, const char *text)
{
    size_t i = 0;
    while (i < list.count && !same(list.items[i], text))
        i++;
    return i;
}

struct list split(const char *text, const char *separators)
{
    struct list parts = {NULL, 0};
    for (char *rest = words("%s", text), *part; (part = strsep(&rest, separators)) != NULL;) {
        for (char *end = strchr(part, '\0'); end > part && strchr(" \r", end[-1]) != NULL;)
            *--end = '\0';
        append(&parts, part + strspn(part, " "));
    }
    return parts;
}
