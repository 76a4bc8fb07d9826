#include "picture.h"

struct panel panel;

void read_recipe(const char *source, const char *recipe)
{
    panel = (struct panel){.source = source, .recipe = split(recipe, " ")};
    for (size_t i = 1; i < panel.recipe.count; i++) {
        const struct list parts = split(panel.recipe.items[i], "=");
        const bool is_known =
            is_among(parts.items[0], "launch show lines only array width cols rows channels "
                                     "offset warp scratch state values combine");
        if (*panel.recipe.items[i] != '\0' && (parts.count != 2 || !is_known))
            die("there is no option %s", parts.items[0]);
    }
    panel.shows_lines = *option("lines") != '\0';
    const char *const show = *option("show") != '\0' ? option("show") : "1-24";
    char *end;
    panel.first_shown = strtoul(show, &end, 10);
    panel.last_shown = *end == '-' ? strtoul(end + 1, &end, 10) : panel.first_shown;
    if (*end != '\0' || panel.first_shown == 0 || panel.last_shown < panel.first_shown)
        die("show=%s is not a row or a range of rows, such as 2-6", show);
}

const char *option(const char *name)
{
    const size_t length = strlen(name);
    for (const char **word = &panel.recipe.items[panel.recipe.count]; --word > panel.recipe.items;)
        if (strncmp(*word, name, length) == 0 && (*word)[length] == '=')
            return *word + length + 1;
    return "";
}

long option_number(const char *name, long absent, long least)
{
    const char *const given = option(name);
    const long number = strtol(given, NULL, 10);
    if (*given != '\0' && (!is_digits(given) || number < least || number > 1000000000))
        die("%s=%s is not a whole number from %ld to 1000000000", name, given, least);
    return *given != '\0' ? number : absent;
}

bool is_shown(void)
{
    panel.rows_offered++;
    return panel.rows_offered >= panel.first_shown && panel.rows_offered <= panel.last_shown;
}

const char *at_line(const struct stage *stage)
{
    return panel.shows_lines ? words("Line %ld: ", stage->line) : "";
}
