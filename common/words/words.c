#include "words.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct words first_part(const char *text, size_t bytes)
{
    struct words part = {{0}};
    size_t length = strnlen(text, bytes < sizeof part.s ? bytes : sizeof part.s - 1);
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    memcpy(part.s, text, length);
    return part;
}

struct words words(const char *format, ...)
{
    char text[2 * sizeof(struct words)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return first_part(text, sizeof text);
}

struct words counted(size_t count, const char *noun)
{
    const char *const plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";
    return words("%zu %s%s", count, noun, count == 1 ? "" : plural);
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    exit(2);
}

void *allocated(void *pointer)
{
    if (pointer == NULL)
        die("out of memory");
    return pointer;
}
