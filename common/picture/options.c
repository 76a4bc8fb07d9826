#include "options.h"

#include <stdlib.h>
#include <string.h>

static bool is_known(const char *name)
{
    static const char *const known[] = {"launch", "show",    "lines", "only",     "array",
                                        "width",  "cols",    "rows",  "channels", "offset",
                                        "warp",   "scratch", "state", "values",   "combine"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(name, known[i]) == 0)
            return true;
    return false;
}

struct options options_read(const char *text)
{
    struct options options = {.copy = allocated(strdup(text))};
    options.view = strtok(options.copy, " ");
    if (options.view == NULL)
        die("a panel needs a view");
    for (char *name; (name = strtok(NULL, " ")) != NULL; options.count++) {
        char *const equals = strchr(name, '=');
        if (equals != NULL)
            *equals = '\0';
        if (equals == NULL || !is_known(name))
            die("there is no option %s", name);
        if (options.count == MAX_OPTIONS)
            die("a panel takes at most %d options", MAX_OPTIONS);
        options.names[options.count] = name;
        options.values[options.count] = equals + 1;
    }
    return options;
}

void options_free(struct options *options)
{
    free(options->copy);
}

const char *option(const struct options *options, const char *name)
{
    for (size_t i = options->count; i-- > 0;)
        if (strcmp(options->names[i], name) == 0)
            return options->values[i];
    return NULL;
}

bool option_is(const struct options *options, const char *name, const char *value)
{
    const char *const given = option(options, name);
    return given != NULL && strcmp(given, value) == 0;
}

long option_number(const struct options *options, const char *name, long absent, long least)
{
    const char *const given = option(options, name);
    if (given == NULL)
        return absent;
    char *end;
    const long number = strtol(given, &end, 10);
    if (end == given || *end != '\0' || number < least || number > 1000000000)
        die("%s=%s is not a whole number from %ld to 1000000000", name, given, least);
    return number;
}
