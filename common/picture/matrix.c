// The view `matrix`: a block's threads laid over the first rows of a matrix. Each element shows the
// thread that reads it. The elements of the block's first read are drawn strongly.
#include "panel.h"

#include <string.h>

enum { MOST_ROWS = 16, MOST_COLS = 24 };
static const double LEFT = 66, TALL = 17;

struct element {
    bool is_read, is_in_first_read;
    unsigned thread;
};

struct matrix {
    unsigned rows, cols;
    struct element elements[MOST_ROWS * MOST_COLS];
    double top, cell;
};

// Returns whether the block reads any of the matrix.
static bool find_readers(struct matrix *matrix, const struct trace *trace, const char *name)
{
    const struct stage *first = NULL;
    for (const struct stage *stage = trace->stages; stage < trace->stages + trace->count; stage++) {
        if (stage->operation != READ || stage->element_bytes == 0 ||
            strcmp(stage->array.s, name) != 0)
            continue;
        first = first == NULL ? stage : first;
        for (unsigned t = 0; t < trace->threads; t++)
            for (long k = 0;
                 stage->threads[t].is_active && k < stage->lane_bytes / stage->element_bytes; k++) {
                const long index = stage->threads[t].index + k;
                if (index >= 0 && index < matrix->rows * matrix->cols &&
                    !matrix->elements[index].is_read)
                    matrix->elements[index] = (struct element){true, stage == first, t};
            }
    }
    return first != NULL;
}

static void draw_element(struct canvas *canvas, const struct matrix *matrix, unsigned index)
{
    const struct element *const element = &matrix->elements[index];
    const unsigned row = index / matrix->cols, column = index % matrix->cols;
    const double x = LEFT + column * matrix->cell, y = matrix->top + row * TALL;
    const char *const warp = colour(element->thread / WARP);
    const struct words class = !element->is_read           ? words("idle")
                               : element->is_in_first_read ? words("%s", warp)
                                                           : words("%s dim", warp);
    box(canvas, class.s, x, y, matrix->cell, TALL - 1.5);
    if (element->is_read)
        text(canvas,
             words("%s%s mid", element->is_in_first_read ? "on" : "small",
                   matrix->cell < 20 ? " tiny" : "")
                 .s,
             x + matrix->cell / 2 - 0.75, y + 11.5, words("%u", element->thread).s);
}

// Draws the elements of the first read, or the other ones that are read.
static void draw_reads(struct canvas *canvas, const struct matrix *matrix, bool first,
                       const char *note)
{
    begin_step(canvas, note);
    for (unsigned i = 0; i < matrix->rows * matrix->cols; i++)
        if (matrix->elements[i].is_read && matrix->elements[i].is_in_first_read == first)
            draw_element(canvas, matrix, i);
    end_step(canvas);
}

bool draw_matrix(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    const char *const name = option(&panel->options, "array");
    struct matrix matrix = {.rows = (unsigned)option_number(&panel->options, "rows", 8, 1),
                            .cols = (unsigned)option_number(&panel->options, "cols", MOST_COLS, 1)};
    if (name == NULL || matrix.rows > MOST_ROWS || matrix.cols > MOST_COLS)
        die("a matrix needs array=, and has room for %d rows of %d columns", MOST_ROWS, MOST_COLS);
    if (!find_readers(&matrix, &panel->trace, name))
        return does_not_apply(panel, words("does not read %s", name).s);

    axis(canvas, LEFT, matrix.cols);
    text(canvas, "faint", MARGIN, canvas->y - 4, "column");
    matrix.top = canvas->y + 3;
    matrix.cell = (RIGHT - LEFT) / matrix.cols;
    bool has_unread = false;
    unsigned warps = 0;
    for (unsigned i = 0; i < matrix.rows * matrix.cols; i++) {
        const struct element *const element = &matrix.elements[i];
        has_unread |= !element->is_read;
        warps = element->thread / WARP < warps ? warps : element->thread / WARP + 1;
        if (!element->is_read)
            draw_element(canvas, &matrix, i);
    }
    for (unsigned row = 0; row < matrix.rows; row++)
        text(canvas, "faint", MARGIN, matrix.top + row * TALL + 12, words("row %u", row).s);
    draw_reads(canvas, &matrix, true, "Each thread reads its first element.");
    draw_reads(canvas, &matrix, false, "Each thread reads the rest of its elements.");
    canvas->y = matrix.top + matrix.rows * TALL;

    paragraph(canvas, "faint", MARGIN, "Each number is the thread that reads that element.");
    for (unsigned warp = 0; warp < warps; warp++)
        key_box(canvas, colour(warp), words("first read of warp %u", warp).s);
    key_box(canvas, "c0 dim", "later reads");
    if (has_unread)
        key_box(canvas, "idle", "other blocks");
    return true;
}
