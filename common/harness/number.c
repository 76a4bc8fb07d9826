// Whole numbers as people type them and like to read them.
#include "trial.h"

#include <errno.h>
#include <inttypes.h>
#include <regex.h>
#include <stdarg.h>

#define DIGITS "^[[:space:]]*\\+?[0-9]+([,_][0-9]{3})*"
#define END "[[:space:]]*$"

static bool matches(const char *text, const char *pattern)
{
    regex_t regex;
    regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
    const bool does = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return does;
}

// Returns NULL, or what is wrong with it. A long double holds every whole number below 2^64.
static const char *parse(const char *text, long double *value)
{
    if (matches(text, "^[[:space:]]*-[0-9]"))
        return "is negative";
    if (matches(text, DIGITS "[,_]([0-9]{4}|[0-9]{0,2}([^0-9]|$))"))
        return "is ambiguous: a separator needs three digits after it";
    if (matches(text, DIGITS "\\.[0-9]{3}" END))
        return "is ambiguous: the point may mark thousands or a fraction";
    if (!matches(text, DIGITS "(\\^[0-9]+|(\\.[0-9]*)?([eE][-+]?[0-9]+)?)" END))
        return "is not a number";

    char *const plain = strdup(text), *end;
    while ((end = strpbrk(plain, ",_")) != NULL)
        memmove(end, end + 1, strlen(end));
    errno = 0;
    *value = strtold(plain, &end);
    if (*end == '^')
        *value = powl(*value, strtold(end + 1, NULL));
    const bool is_whole = *value == floorl(*value) && errno != ERANGE;
    free(plain);
    return *value >= 0x1p64L ? "is too large" : is_whole ? NULL : "is not a whole number";
}

uint64_t read_number(const char *lead, const char *text, uint64_t least, uint64_t most)
{
    long double value;
    const char *const fault = parse(text, &value);
    if (fault != NULL)
        errx(CANNOT_RUN, "%s'%s' %s; write a whole number, such as %s", lead, text, fault,
             most > 1 << 20 ? "2500, 1e6, 2^20 or 1,000,000"
             : most > 16    ? "16"
                            : "1");
    if (value < least || value > most)
        errx(CANNOT_RUN, "%s%s is out of range; use %s to %s", lead, text, grouped(least).s,
             grouped(most).s);
    return (uint64_t)value;
}

struct text text_of(const char *format, ...)
{
    struct text text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.s, sizeof text.s, format, arguments);
    va_end(arguments);
    return text;
}

struct text grouped(uint64_t value)
{
    return value < 1000 ? text_of("%" PRIu64, value)
                        : text_of("%s,%03" PRIu64, grouped(value / 1000).s, value % 1000);
}
