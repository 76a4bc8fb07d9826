#include "numbers.h"

#include <regex.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_ICASE) != 0)
        die("out of memory");
    const bool result = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return result;
}

static bool is_among(const char *column, const char *names)
{
    return strstr(names, words(" %s ", column).s) != NULL;
}

static bool is_digits(const char *text)
{
    return *text != '\0' && text[strspn(text, "0123456789")] == '\0';
}

static void remove_commas(char *text)
{
    char *to = text;
    for (const char *from = text; *from != '\0'; from++)
        if (*from != ',')
            *to++ = *from;
    *to = '\0';
}

// 1024, 1,024 and 1024.00 all mean the same. 1.000 is a thousand in some countries.
static const char *make_whole(char *text)
{
    if (is_digits(text))
        return NULL;
    if (matches(text, "^[0-9.,]+e[+]?[0-9]+$"))
        return "has lost some of its digits: write it out in full";
    if (!matches(text, "^([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)([.]0{1,2})?$"))
        return "is not a whole number: write it as in 1024";
    remove_commas(text);
    text[strcspn(text, ".")] = '\0';
    return NULL;
}

// A comma separates thousands only if a point or another comma says so. 4,160 could be 4.16.
static const char *make_decimal(char *text)
{
    if (strchr(text, ',') != NULL) {
        if (!matches(text, "^-?[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+|,[0-9]{3})$"))
            return "has a comma that may be a decimal point: write it as in 4.16 or 4160";
        remove_commas(text);
    }
    char *end;
    strtod(text, &end);
    return end == text || *end != '\0' ? "is not a number: write it as in 4.16" : NULL;
}

const char *make_plain(const char *column, struct words *cell)
{
    if (is_among(column, " rows cols samples bytes block blocks_per_sm offset_a offset_b cycles "))
        return make_whole(cell->s);
    if (is_among(column, " median_us lower_us upper_us got want error_ulps "))
        return make_decimal(cell->s);
    return NULL;
}

struct words grouped(const char *text)
{
    struct words result = words("%s", text);
    for (size_t digits = strspn(text, "0123456789"); digits > 3; digits -= 3)
        result = words("%.*s,%s", (int)digits - 3, result.s, result.s + digits - 3);
    return result;
}

struct words rounded(double x)
{
    return grouped(words("%.*f", x >= 1000 ? 0 : x >= 10 ? 1 : 2, x).s);
}
