#include "canvas.h"

#include <stdlib.h>
#include <string.h>

void buffer_open(struct buffer *buffer)
{
    buffer->stream = allocated(open_memstream(&buffer->text, &buffer->size));
}

void buffer_close(struct buffer *buffer, FILE *to)
{
    if (fclose(buffer->stream) != 0)
        die("out of memory");
    if (to != NULL)
        fputs(buffer->text, to);
    free(buffer->text);
    buffer->stream = NULL;
}

const char *colour(size_t number)
{
    static const char *const classes[COLOURS] = {"c0", "c1", "c2", "c3"};
    return classes[number % COLOURS];
}

struct words coordinate(double x)
{
    struct words number = words("%.1f", x);
    const size_t length = strlen(number.s);
    if (number.s[length - 1] == '0')
        number.s[length - 2] = '\0';
    return number;
}

static void write_escaped(FILE *to, const char *content)
{
    for (const char *c = content; *c != '\0'; c++)
        if (*c == '&')
            fputs("&amp;", to);
        else if (*c == '<')
            fputs("&lt;", to);
        else if (*c == '"')
            fputs("&quot;", to);
        else
            fputc((unsigned char)*c < ' ' ? ' ' : *c, to);
}

void stroke(struct canvas *canvas, const char *attributes, double width, const char *data)
{
    const struct words wanted = words("%s stroke-width=\"%s\"", attributes, coordinate(width).s);
    if (canvas->path_count == MAX_PATHS)
        flush(canvas);
    size_t i = 0;
    while (i < canvas->path_count && strcmp(canvas->paths[i].attributes.s, wanted.s) != 0)
        i++;
    if (i == canvas->path_count) {
        canvas->path_count++;
        canvas->paths[i].attributes = wanted;
        buffer_open(&canvas->paths[i].data);
    }
    fputs(data, canvas->paths[i].data.stream);
}

// A gap sets a box off from its neighbour, where there is room for one.
void box(struct canvas *canvas, const char *class, double x, double top, double width,
         double height)
{
    const double gap = width >= 8 ? 1.5 : width >= 2.5 ? 0.7 : 0;
    const double length = width - gap > 0.4 ? width - gap : 0.4;
    const struct words data =
        words("M%s %sh%s", coordinate(x).s, coordinate(top + height / 2).s, coordinate(length).s);
    stroke(canvas, words("class=\"%s\"", class).s, height, data.s);
}

void dot(struct canvas *canvas, const char *class, double x, double y, double size)
{
    stroke(canvas, words("class=\"%s dot\"", class).s, size,
           words("M%s %sh.1", coordinate(x).s, coordinate(y).s).s);
}

void segment(struct canvas *canvas, const char *class, double width, double x1, double y1,
             double x2, double y2)
{
    const struct words data = words("M%s %sL%s %s", coordinate(x1).s, coordinate(y1).s,
                                    coordinate(x2).s, coordinate(y2).s);
    stroke(canvas, words("class=\"%s\"", class).s, width, data.s);
}

void text(struct canvas *canvas, const char *class, double x, double baseline, const char *content)
{
    if (canvas->texts.stream == NULL)
        buffer_open(&canvas->texts);
    FILE *const to = canvas->texts.stream;
    fputs("<text", to);
    if (*class != '\0')
        fprintf(to, " class=\"%s\"", class);
    fprintf(to, " x=\"%s\" y=\"%s\">", coordinate(x).s, coordinate(baseline).s);
    write_escaped(to, content);
    fputs("</text>\n", to);
}

struct words next_line(const char **rest, size_t letters)
{
    const char *const start = *rest;
    size_t length = strlen(start);
    if (length > letters) {
        size_t space = letters;
        while (space > 0 && start[space] != ' ')
            space--;
        length = space > 0 ? space : strcspn(start, " ");
    }
    *rest = start + length + (start[length] == ' ');
    return first_part(start, length);
}

void paragraph(struct canvas *canvas, const char *class, double x, const char *content)
{
    const double letter = strcmp(class, "title") == 0 ? LETTER * 1.25 : LETTER;
    while (*content != '\0') {
        const struct words line = next_line(&content, (size_t)((RIGHT - x) / letter));
        canvas->y += LINE;
        text(canvas, class, x, canvas->y - 4, line.s);
    }
}

void axis(struct canvas *canvas, double x, size_t count)
{
    const double width = (RIGHT - x) / (double)count;
    const double needed = 9 * (double)strlen(words("%zu", count - 1).s) + (width < 16 ? 12 : 4);
    size_t every = 1;
    while ((double)every * width < needed)
        every *= 2;
    canvas->y += LINE;
    for (size_t i = 0; i < count; i += every)
        text(canvas, "faint mid", x + ((double)i + 0.5) * width, canvas->y - 4, words("%zu", i).s);
}

void flush(struct canvas *canvas)
{
    for (size_t i = 0; i < canvas->path_count; i++) {
        fprintf(canvas->out, "<path %s d=\"", canvas->paths[i].attributes.s);
        buffer_close(&canvas->paths[i].data, canvas->out);
        fputs("\"/>\n", canvas->out);
    }
    canvas->path_count = 0;
    if (canvas->texts.stream != NULL)
        buffer_close(&canvas->texts, canvas->out);
}

void begin_step(struct canvas *canvas, const char *note)
{
    flush(canvas);
    fputs("<g class=\"step\" data-note=\"", canvas->out);
    write_escaped(canvas->out, note);
    fputs("\">\n", canvas->out);
}

void end_step(struct canvas *canvas)
{
    flush(canvas);
    fputs("</g>\n", canvas->out);
}

double key_entry(struct canvas *canvas, const char *label)
{
    const double width = (double)strlen(label) * LETTER;
    if (canvas->key_x == 0 || canvas->key_x + 20 + width > RIGHT) {
        canvas->y += LINE + (canvas->key_x == 0 ? 6 : 0);
        canvas->key_x = MARGIN;
    }
    const double x = canvas->key_x;
    text(canvas, "faint", x + 20, canvas->y - 4, label);
    canvas->key_x += 34 + width;
    return x;
}

void key_box(struct canvas *canvas, const char *class, const char *label)
{
    const double x = key_entry(canvas, label);
    box(canvas, class, x + 2, canvas->y - 15, 14, 12);
}

void key_line(struct canvas *canvas, const char *class, const char *label)
{
    const double x = key_entry(canvas, label);
    segment(canvas, class, 1.5, x, canvas->y - 9, x + 16, canvas->y - 9);
}

void key_warps(struct canvas *canvas, size_t warps)
{
    for (size_t w = 0; w < warps && w < COLOURS; w++) {
        const struct words label =
            w + COLOURS < warps ? words("warp %zu, %zu...", w, w + COLOURS) : words("warp %zu", w);
        key_box(canvas, colour(w), label.s);
    }
}
