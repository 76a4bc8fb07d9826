#include "list.h"

#include "words/words.h"

#include <stdlib.h>
#include <string.h>

void strings_add(struct strings *strings, const char *text)
{
    strings->list = allocated(realloc(strings->list, (strings->count + 1) * sizeof(char *)));
    strings->list[strings->count++] = allocated(strdup(text));
}

size_t strings_find(const struct strings *strings, const char *text)
{
    size_t i = 0;
    while (i < strings->count && strcmp(strings->list[i], text) != 0)
        i++;
    return i;
}

size_t strings_add_once(struct strings *strings, const char *text)
{
    const size_t position = strings_find(strings, text);
    if (position == strings->count)
        strings_add(strings, text);
    return position;
}

struct strings strings_split(const char *text, const char *separators)
{
    struct strings parts = {NULL, 0};
    while (*(text += strspn(text, separators)) != '\0') {
        const size_t length = strcspn(text, separators);
        strings_add(&parts, first_part(text, length).s);
        text += length;
    }
    return parts;
}

void strings_free(struct strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->list[i]);
    free(strings->list);
    *strings = (struct strings){NULL, 0};
}
