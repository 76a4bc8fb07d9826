// The views `timeline` and `cells`. Both draw rows of boxes from a file that an author writes, with
// a | between the fields of a line. docs/writing.md gives the formats.
#include "picture.h"

static const double LEFT = 34, SMALL_LINE = 14, SMALL_LETTER = 6.1; // of a timeline
static const double CELL_HEIGHT = 24;

// Moves *number on past the next line that is no comment, and returns its fields, or none.
static struct list next_row(struct list lines, size_t *number)
{
    while (*number < lines.count) {
        const char *const line = lines.items[(*number)++];
        if (*line != '\0' && *line != '#')
            return split(line, "|");
    }
    return (struct list){NULL, 0};
}

// A cell that starts with ! has gone wrong, and one that starts with ~ is waiting. A semicolon
// starts a new line.
static struct list lines_of(const char *cell, double width)
{
    const struct list parts = split(cell + (*cell == '!' || *cell == '~'), ";");
    struct list lines = {NULL, 0};
    for (size_t i = 0; i < parts.count; i++) {
        const struct list more = wrapped(parts.items[i], (width - 8) / SMALL_LETTER);
        for (size_t k = 0; k < more.count; k++)
            append(&lines, more.items[k]);
    }
    return lines;
}

// The last column is memory, and a note follows it.
static void draw_event(struct list event, unsigned columns, double width)
{
    double height = 0;
    for (unsigned i = 0; i < columns; i++)
        height = fmax(height, (double)lines_of(event.items[i], width).count * SMALL_LINE + 8);
    begin_step(event.items[columns]);
    for (unsigned i = 0; i < columns; i++) {
        const char mark = *event.items[i];
        const double x = LEFT + i * width;
        if (mark == '\0')
            continue;
        const bool is_grey = mark == '~' || i + 1 == columns;
        const char *const class = mark == '!' ? "bad" : is_grey ? "waste" : colour(i);
        box(dimmed(class), x, canvas.y, width - 2, height);
        if (mark != '~')
            box(class, x, canvas.y, mark == '!' ? 6 : 3, height);
        const struct list lines = lines_of(event.items[i], width);
        for (unsigned k = 0; k < lines.count; k++)
            text("small mid", x + width / 2, canvas.y + (k + 1) * SMALL_LINE + 1, lines.items[k]);
    }
    end_step();
    canvas.y += height + 4;
}

// Threads or blocks side by side, with time running down the page.
const char *draw_timeline(void)
{
    const struct list lines = split(read_file(panel.source, panel.source), "\n");
    size_t number = 0;
    const struct list names = next_row(lines, &number);
    const unsigned columns = (unsigned)names.count;
    if (columns == 0 || columns > 5)
        die("%s: a timeline has from 1 to 5 columns", panel.source);
    const double width = (RIGHT - LEFT) / columns;
    for (unsigned i = 0; i < columns; i++) {
        const bool is_memory = i + 1 == columns;
        box(is_memory ? "idle" : colour(i), LEFT + i * width, canvas.y + 4, width - 2, 22);
        text(is_memory ? "small mid" : "on mid", LEFT + (i + 0.5) * width, canvas.y + 19,
             names.items[i]);
    }
    const double top = canvas.y += 30;
    for (struct list event; (event = next_row(lines, &number)).count > 0;) {
        if (event.count != columns + 1)
            die("%s:%zu: an event needs %u cells and a note", panel.source, number, columns);
        draw_event(event, columns, width);
    }
    const double x = MARGIN + 6, bottom = canvas.y - 4;
    text("small mid faint", x, top - 11, "time");
    segment("waste", 1.5, x, top - 4, x, bottom);
    segment("waste", 1.5, x - 4, bottom - 8, x, bottom);
    segment("waste", 1.5, x + 4, bottom - 8, x, bottom);
    return NULL;
}

// In "a:text*3", a is the first colour, pale; A would be the full colour; and 3 is the width.
static double span_of(const char *cell)
{
    const char *const star = strrchr(cell, '*');
    if (star != NULL && !matches(star + 1, "^([1-9][0-9]{0,2}|1000)$"))
        die("'%s' is not a width from 1 to 1000", star + 1);
    return star == NULL ? 1 : strtod(star + 1, NULL);
}

static void draw_cell(const char *cell, double x, double width)
{
    if (strchr(cell, '*') != NULL)
        cell = first_part(cell, (size_t)(strrchr(cell, '*') - cell));
    if (*cell == '\0')
        return;
    const bool has_colour = cell[1] == ':', is_full = has_colour && *cell < 'a';
    if (has_colour && !matches(cell, "^[a-d]"))
        die("there is no colour '%c'", *cell);
    const char *const class = colour((size_t)(*cell - (is_full ? 'A' : 'a')));
    box(is_full ? class : has_colour ? dimmed(class) : "idle", x, canvas.y, width, CELL_HEIGHT);
    text(is_full ? "on mid" : "small mid", x + width / 2, canvas.y + 16, cell + 2 * has_colour);
}

// A row with no heading belongs to the same step as the row before it.
const char *draw_cells(void)
{
    const struct list lines = split(read_file(panel.source, panel.source), "\n");
    size_t number = 0;
    for (struct list row = next_row(lines, &number); row.count > 0;) {
        const char *const heading = row.items[0];
        if (row.count == 1 || *heading == '\0')
            die("%s:%zu: a row needs a heading and cells", panel.source, number);
        begin_step(heading);
        canvas.y += 4;
        paragraph("", MARGIN, heading);
        canvas.y += 3;
        do {
            double spans = 0, x = MARGIN;
            for (size_t i = 1; i < row.count; i++)
                spans += span_of(row.items[i]);
            for (size_t i = 1; i < row.count; i++) {
                const double width = (RIGHT - MARGIN) * span_of(row.items[i]) / spans;
                draw_cell(row.items[i], x, width);
                x += width;
            }
            canvas.y += CELL_HEIGHT + 2;
            row = next_row(lines, &number);
        } while (row.count > 0 && *row.items[0] == '\0');
        end_step();
    }
    return NULL;
}
