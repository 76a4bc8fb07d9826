#include "panel.h"

bool is_shown(struct panel *panel)
{
    panel->rows_offered++;
    return panel->rows_offered >= panel->first_shown && panel->rows_offered <= panel->last_shown;
}

struct words at_line(const struct panel *panel, const struct stage *stage)
{
    return panel->shows_lines ? words("Line %ld: ", stage->line) : words("%s", "");
}

bool does_not_apply(const struct panel *panel, const char *why)
{
    fprintf(stderr, "picture: %s %s\n", panel->trace.kernel.s, why);
    return false;
}
