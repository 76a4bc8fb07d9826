// picture SOURCE TITLE 'VIEW OPTION=VALUE...' ...
//
// Prints an SVG with one panel for every three arguments, from top to bottom. docs/writing.md
// describes the views and their options. With lines=1, as `make picture` gives, a view that does
// not apply to the kernel is left out. Otherwise it is an error.
#include "picture.h"

static const char *draw(const char *view)
{
    static const struct {
        const char *name, *(*draw)(void);
    } views[] = {{"tree", draw_tree},     {"lanes", draw_lanes},   {"banks", draw_banks},
                 {"memory", draw_memory}, {"matrix", draw_matrix}, {"timeline", draw_timeline},
                 {"cells", draw_cells}};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++)
        if (same(views[i].name, view))
            return views[i].draw();
    die("there is no view '%s'; docs/writing.md lists them", view);
}

static void add_panel(const char *title)
{
    const char *const view = panel.recipe.items[0];
    if (is_among(view, "tree lanes banks memory matrix"))
        read_trace();
    begin_panel(panel.shows_lines ? words("%s in %s", title, trace.kernel) : title);
    const char *const why_not = draw(view);
    if (why_not != NULL && !panel.shows_lines)
        die("%s %s", trace.kernel, why_not);
    if (why_not != NULL)
        warnx("%s %s", trace.kernel, why_not);
    if (!panel.shows_lines && *option("show") != '\0' && panel.first_shown > panel.rows_offered)
        die("show=%s is past the last of %s", option("show"), counted(panel.rows_offered, "row"));
    if (panel.shows_lines && (trace.is_cut_short || panel.rows_offered > panel.last_shown))
        paragraph("faint", MARGIN, "The block does more than is drawn here.");
    end_panel(why_not == NULL);
}

int main(int argc, char **argv)
{
    if (argc < 4 || (argc - 1) % 3 != 0)
        die("give a source, a title and a view for each panel");
    for (int i = 1; i < argc; i += 3) {
        read_recipe(argv[i], argv[i + 2]);
        add_panel(argv[i + 1]);
    }
    print_picture();
    if (ferror(stdout) || fclose(stdout) != 0)
        die("cannot write the picture: is the disk full?");
    return 0;
}
