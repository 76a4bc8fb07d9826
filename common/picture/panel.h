// One panel of a picture, and the views that can fill it.
#ifndef PICTURE_PANEL_H
#define PICTURE_PANEL_H

#include "canvas.h"
#include "trace.h"

struct panel {
    struct canvas canvas;
    struct options options;
    const char *source; // the file that it is drawn from
    struct trace trace; // if that file is a trace
    bool shows_lines;   // rows are labelled with their source lines
    size_t first_shown, last_shown, rows_offered;
};

// Counts a row, and says whether the option `show` wants it.
bool is_shown(struct panel *panel);

// "Line 12: " if the panel shows source lines, and otherwise nothing.
struct words at_line(const struct panel *panel, const struct stage *stage);

// Says why the view does not apply to the kernel. Returns false, for the view to return.
bool does_not_apply(const struct panel *panel, const char *why);

// The views of a trace. Each returns whether it had anything to draw.
bool draw_tree(struct panel *panel);
bool draw_lanes(struct panel *panel);
bool draw_banks(struct panel *panel);
bool draw_memory(struct panel *panel);
bool draw_matrix(struct panel *panel);

// The views of a file that an author writes.
bool draw_timeline(struct panel *panel);
bool draw_rows_of_cells(struct panel *panel);

#endif
