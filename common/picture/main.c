// picture SOURCE TITLE 'VIEW OPTION=VALUE...' ...
//
// Prints an SVG with one panel for every three arguments, from top to bottom. docs/writing.md
// describes the views and their options. With lines=1, as `make picture` gives, a view that does
// not apply to the kernel is left out. Otherwise it is an error.
#include "frame.h"
#include "panel.h"

#include <stdlib.h>
#include <string.h>

struct view {
    const char *name;
    bool (*draw)(struct panel *panel);
    bool needs_trace;
};

static const struct view views[] = {
    // Of a trace
    {"tree", draw_tree, true},
    {"lanes", draw_lanes, true},
    {"banks", draw_banks, true},
    {"memory", draw_memory, true},
    {"matrix", draw_matrix, true},
    // Of a file that an author writes
    {"timeline", draw_timeline, false},
    {"cells", draw_rows_of_cells, false},
};

static const struct view *view_named(const char *name)
{
    for (size_t i = 0; i < sizeof views / sizeof *views; i++)
        if (strcmp(views[i].name, name) == 0)
            return &views[i];
    die("there is no view '%s'; docs/writing.md lists them", name);
}

// show=2-6, or show=2
static void read_rows_to_show(struct panel *panel)
{
    const char *const given = option(&panel->options, "show");
    const char *const range = given == NULL ? "1-24" : given;
    char *end;
    panel->first_shown = strtoul(range, &end, 10);
    panel->last_shown = *end == '-' ? strtoul(end + 1, &end, 10) : panel->first_shown;
    if (*end != '\0' || panel->first_shown == 0 || panel->last_shown < panel->first_shown)
        die("show=%s is not a row or a range of rows, such as 2-6", range);
}

// Returns whether the view applies.
static bool fill(struct panel *panel, const struct view *view, const char *title)
{
    struct canvas *const canvas = &panel->canvas;
    canvas->y = 8;
    paragraph(canvas, "title", MARGIN,
              panel->shows_lines ? words("%s in %s", title, panel->trace.kernel.s).s : title);
    canvas->y += 4;
    if (!view->draw(panel))
        return false;
    if (option(&panel->options, "show") != NULL && panel->first_shown > panel->rows_offered &&
        !panel->shows_lines)
        die("show=%s is past the last of %s", option(&panel->options, "show"),
            counted(panel->rows_offered, "row").s);
    if (panel->shows_lines &&
        (panel->trace.is_cut_short || panel->rows_offered > panel->last_shown))
        paragraph(canvas, "faint", MARGIN, "The block does more than is drawn here.");
    return true;
}

// Writes a panel that starts at `top`, and returns its height.
static int add_panel(FILE *to, int top, const char *source, const char *title, const char *recipe)
{
    struct panel panel = {.source = source, .options = options_read(recipe)};
    const struct view *const view = view_named(panel.options.view);
    panel.shows_lines = option(&panel.options, "lines") != NULL;
    read_rows_to_show(&panel);
    if (view->needs_trace)
        panel.trace = trace_read(source, &panel.options);

    struct buffer drawing;
    buffer_open(&drawing);
    panel.canvas.out = drawing.stream;
    fprintf(drawing.stream, "<g transform=\"translate(0 %d)\">\n", top);
    const bool applies = fill(&panel, view, title);
    if (!applies && !panel.shows_lines)
        exit(2);
    flush(&panel.canvas);
    fputs("</g>\n", drawing.stream);
    buffer_close(&drawing, applies ? to : NULL);
    trace_free(&panel.trace);
    options_free(&panel.options);
    return applies ? (int)(panel.canvas.y + 12) : 0;
}

int main(int argc, char **argv)
{
    if (argc < 4 || (argc - 1) % 3 != 0)
        die("give a source, a title and a view for each panel");
    struct buffer panels;
    buffer_open(&panels);
    int height = 0;
    for (int i = 1; i < argc; i += 3)
        height += add_panel(panels.stream, height, argv[i], argv[i + 1], argv[i + 2]);
    begin_frame(stdout, height);
    buffer_close(&panels, stdout);
    end_frame(stdout);
    if (ferror(stdout) || fclose(stdout) != 0)
        die("cannot write the picture: is the disk full?");
    return 0;
}
