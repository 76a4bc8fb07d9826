// The view `timeline`: threads or blocks side by side, with time running down the page. It shows
// one possible order of events, which an author writes in a file. docs/writing.md gives the format.
#include "panel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 6 };
static const double LEFT = 34, SMALL_LINE = 14, SMALL_LETTER = 6.1;

// One line of the file. The last column is memory, and in an event a note follows it.
struct fields {
    const char *list[MAX_FIELDS];
    unsigned count;
};

static char *trimmed(char *field)
{
    field += strspn(field, " ");
    size_t length = strlen(field);
    while (length > 0 && strchr(" \r\n", field[length - 1]) != NULL)
        field[--length] = '\0';
    return field;
}

static struct fields split(char *line)
{
    struct fields fields = {.count = 0};
    for (char *field; (field = strsep(&line, "|")) != NULL;) {
        if (fields.count == MAX_FIELDS)
            die("a timeline has at most %d columns", MAX_FIELDS - 1);
        fields.list[fields.count++] = trimmed(field);
    }
    return fields;
}

// Writes the text in the middle of its column, or only measures it if `canvas` is NULL. A
// semicolon starts a new line. Returns the height that the text takes.
static double place_text(struct canvas *canvas, double x, double width, const char *content)
{
    double height = 0;
    while (*content != '\0') {
        const size_t length = strcspn(content, ";");
        const struct words part = first_part(content, length);
        for (const char *rest = part.s + strspn(part.s, " "); *rest != '\0';) {
            const struct words line = next_line(&rest, (size_t)((width - 8) / SMALL_LETTER));
            height += SMALL_LINE;
            if (canvas != NULL)
                text(canvas, "small mid", x + width / 2, canvas->y + height + 1, line.s);
        }
        content += length + (content[length] == ';');
    }
    return height + 8;
}

static void draw_heading(struct canvas *canvas, const struct fields *names)
{
    const double width = (RIGHT - LEFT) / names->count;
    canvas->y += 4;
    for (unsigned i = 0; i < names->count; i++) {
        const bool is_memory = i + 1 == names->count;
        box(canvas, is_memory ? "idle" : colour(i), LEFT + i * width, canvas->y, width - 2, 22);
        text(canvas, is_memory ? "small mid" : "on mid", LEFT + (i + 0.5) * width, canvas->y + 15,
             names->list[i]);
    }
    canvas->y += 26;
}

// A cell that starts with ! has gone wrong, and one that starts with ~ is waiting.
static const char *without_mark(const char *cell)
{
    return cell + (*cell == '!' || *cell == '~');
}

static void draw_event(struct canvas *canvas, const struct fields *event, unsigned columns)
{
    const double width = (RIGHT - LEFT) / columns;
    double height = 0;
    for (unsigned i = 0; i < columns; i++) {
        const double needed = place_text(NULL, 0, width, without_mark(event->list[i]));
        height = needed > height ? needed : height;
    }
    begin_step(canvas, event->list[columns]);
    for (unsigned i = 0; i < columns; i++) {
        const char *const cell = event->list[i];
        const double x = LEFT + i * width;
        if (*cell == '\0')
            continue;
        const char *const class = *cell == '!'                       ? "bad"
                                  : *cell == '~' || i + 1 == columns ? "waste"
                                                                     : colour(i);
        box(canvas, words("%s dim", class).s, x, canvas->y, width - 2, height);
        if (*cell != '~')
            box(canvas, class, x, canvas->y, *cell == '!' ? 6 : 3, height);
        place_text(canvas, x, width, without_mark(cell));
    }
    end_step(canvas);
    canvas->y += height + 4;
}

static void draw_time_axis(struct canvas *canvas, double top)
{
    const double x = MARGIN + 6, bottom = canvas->y - 4;
    text(canvas, "small mid faint", x, top - 11, "time");
    segment(canvas, "waste", 1.5, x, top - 4, x, bottom);
    segment(canvas, "waste", 1.5, x - 4, bottom - 8, x, bottom);
    segment(canvas, "waste", 1.5, x + 4, bottom - 8, x, bottom);
}

bool draw_timeline(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    FILE *const file = fopen(panel->source, "r");
    if (file == NULL)
        die("cannot read %s: %s", panel->source, strerror(errno));
    char *line = NULL;
    size_t room = 0;
    unsigned columns = 0;
    double top = 0;
    for (size_t number = 1; getline(&line, &room, file) >= 0; number++) {
        if (*trimmed(line) == '\0' || *line == '#')
            continue;
        const struct fields fields = split(line);
        if (columns == 0) {
            columns = fields.count;
            draw_heading(canvas, &fields);
            top = canvas->y;
        } else if (fields.count != columns + 1) {
            die("%s:%zu: an event needs %u cells and a note", panel->source, number, columns);
        } else {
            draw_event(canvas, &fields, columns);
        }
    }
    free(line);
    fclose(file);
    draw_time_axis(canvas, top);
    return true;
}
