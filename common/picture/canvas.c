#include "picture.h"

enum { COLOURS = 4 };

// A picture has its own background, so it is legible on a page of any colour. Blue, orange, green
// and pink stay apart for colour-blind readers, and garbage has a question mark as well.
static const char STYLE[] =
    ".pic path{fill:none}.pic .dot{stroke-linecap:round}.pic .mid{text-anchor:middle}\n"
    ".pic .title{font-weight:bold;font-size:15px}.pic .dim{stroke-opacity:.22}\n"
    ".pic .c0{stroke:#3d9ad9}.pic .c1{stroke:#e69f00}.pic .c2{stroke:#14a37f}"
    ".pic .c3{stroke:#dd8fbd}\n.pic .pad{stroke:#f2d94e}\n.pic .bad{stroke:#d01c3c}"
    ".pic .barrier{stroke-dasharray:6 3}.pic .syncwarp{stroke-dasharray:1.5 3}\n"
    ".pic .page{fill:#f8fafb}.pic text{fill:#1c2128}.pic .faint{fill:#57606a}"
    ".pic .idle{stroke:#dde2e8}.pic .waste{stroke:#aab4bf}"
    ".pic .barrier,.pic .syncwarp,.pic .gridsync{stroke:#57606a}\n"
    "@media (prefers-color-scheme:dark){"
    ".pic .page{fill:#1d232a}.pic text{fill:#e2e6ea}.pic .faint{fill:#9aa5b1}"
    ".pic .idle{stroke:#323b45}.pic .waste{stroke:#5f6b78}"
    ".pic .barrier,.pic .syncwarp,.pic .gridsync{stroke:#9aa5b1}}\n"
    ".pic text.on{fill:#000;font-size:12px}"
    ".pic text.mark{fill:#fff;font-size:12px;font-weight:bold}\n"
    ".pic text.small{font-size:12px}.pic text.tiny{font-size:9px}\n";

struct canvas canvas;

static struct list svg;                  // the pieces of the picture so far
static size_t pieces_kept;               // those of the finished panels
static int height_kept;                  // and their height
static struct list looks, shapes, texts; // what has been drawn since, with a look for each shape

// Boxes and lines are strokes. Those that look alike share one path, so that the file stays small.
void flush(const char *next_piece)
{
    struct list paths = {NULL, 0};
    for (size_t i = 0; i < looks.count; i++)
        append_once(&paths, looks.items[i]);
    for (size_t p = 0; p < paths.count; p++) {
        append(&svg, words("<path %s d=\"", paths.items[p]));
        for (size_t i = 0; i < looks.count; i++)
            if (same(looks.items[i], paths.items[p]))
                append(&svg, shapes.items[i]);
        append(&svg, "\"/>\n");
    }
    for (size_t i = 0; i < texts.count; i++)
        append(&svg, texts.items[i]);
    looks.count = shapes.count = texts.count = 0;
    append(&svg, next_piece);
}

void begin_panel(const char *title)
{
    canvas = (struct canvas){.y = 8};
    flush(words("<g transform=\"translate(0 %d)\">\n", height_kept));
    paragraph("title", MARGIN, title);
    canvas.y += 4;
}

void end_panel(bool is_kept)
{
    flush("</g>\n");
    pieces_kept = svg.count = is_kept ? svg.count : pieces_kept;
    height_kept += is_kept ? (int)(canvas.y + 12) : 0;
}

void print_picture(void)
{
    printf("<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"pic\" width=\"600\" height=\"%d\""
           " viewBox=\"0 0 480 %d\" font-family=\"Helvetica,Arial,sans-serif\""
           " font-size=\"13.5\">\n<style>\n%s</style>\n"
           "<rect class=\"page\" width=\"480\" height=\"%d\" rx=\"6\"/>\n",
           height_kept * 5 / 4, height_kept, STYLE, height_kept);
    for (size_t i = 0; i < svg.count; i++)
        fputs(svg.items[i], stdout);
    puts("</svg>");
}

void begin_step(const char *note)
{
    flush(words("<g class=\"step\" data-note=\"%s\">\n", escaped(note)));
}

void end_step(void)
{
    flush("</g>\n");
}

const char *colour(size_t number)
{
    return (const char *[COLOURS]){"c0", "c1", "c2", "c3"}[number % COLOURS];
}

const char *dimmed(const char *class)
{
    return words("%s dim", class);
}

// One decimal place is all that shows.
static double tenths(double x)
{
    return (double)rintl(x * 10.0L) / 10;
}

static void stroke(const char *class, const char *attributes, double width, const char *shape)
{
    append(&looks, words("class=\"%s\"%s stroke-width=\"%g\"", class, attributes, tenths(width)));
    append(&shapes, shape);
}

// A gap sets a box off from its neighbour, where there is room for one.
void box(const char *class, double x, double top, double width, double height)
{
    const double length = fmax(width - (width >= 8 ? 1.5 : width >= 2.5 ? 0.7 : 0), 0.4);
    stroke(class, "", height,
           words("M%g %gh%g", tenths(x), tenths(top + height / 2), tenths(length)));
}

void row_of_idle_boxes(double x, double top, double width, double height)
{
    if (width < 5)
        box("idle", x, top, RIGHT - x, height);
    else
        stroke("idle", words(" stroke-dasharray=\"%.3f .7\"", width - 0.7), height,
               words("M%g %gH%g", x, tenths(top + height / 2), RIGHT));
}

void dot(const char *class, double x, double y, double size)
{
    stroke(words("%s dot", class), "", size, words("M%g %gh.1", tenths(x), tenths(y)));
}

void segment(const char *class, double width, double x1, double y1, double x2, double y2)
{
    stroke(class, "", width, words("M%g %gL%g %g", tenths(x1), tenths(y1), tenths(x2), tenths(y2)));
}

void text(const char *class, double x, double baseline, const char *content)
{
    append(&texts, words("<text%s x=\"%g\" y=\"%g\">%s</text>\n",
                         *class == '\0' ? "" : words(" class=\"%s\"", class), tenths(x),
                         tenths(baseline), escaped(content)));
}

struct list wrapped(const char *content, double letters)
{
    struct list lines = {NULL, 0};
    for (size_t length; *content != '\0'; content += length + (content[length] == ' ')) {
        length = strcspn(content, " ");
        for (size_t end = length; end <= strlen(content) && end <= (size_t)letters; end++)
            if (content[end] == ' ' || content[end] == '\0')
                length = end;
        append(&lines, first_part(content, length));
    }
    return lines;
}

void paragraph(const char *class, double x, const char *content)
{
    const double letter = same(class, "title") ? LETTER * 1.25 : LETTER;
    const struct list lines = wrapped(content, (RIGHT - x) / letter);
    for (size_t i = 0; i < lines.count; i++) {
        canvas.y += LINE;
        text(class, x, canvas.y - 4, lines.items[i]);
    }
}

void axis(const char *name, double x, size_t count)
{
    const double width = (RIGHT - x) / (double)count;
    const double needed = 9 * (double)strlen(words("%zu", count - 1)) + (width < 16 ? 12 : 4);
    size_t every = 1;
    while ((double)every * width < needed)
        every *= 2;
    canvas.y += LINE;
    for (size_t i = 0; i < count; i += every)
        text("faint mid", x + ((double)i + 0.5) * width, canvas.y - 4, words("%zu", i));
    text("faint", MARGIN, canvas.y - 4, name);
}

double key_entry(const char *label)
{
    const double width = (double)strlen(label) * LETTER;
    if (canvas.key_x == 0 || canvas.key_x + 20 + width > RIGHT) {
        canvas.y += LINE + (canvas.key_x == 0 ? 6 : 0);
        canvas.key_x = MARGIN;
    }
    const double x = canvas.key_x;
    text("faint", x + 20, canvas.y - 4, label);
    canvas.key_x += 34 + width;
    return x;
}

void key_box(const char *class, const char *label)
{
    const double x = key_entry(label);
    box(class, x + 2, canvas.y - 15, 14, 12);
}

void key_warps(size_t warps)
{
    for (size_t w = 0; w < warps && w < COLOURS; w++)
        key_box(colour(w), w + COLOURS < warps ? words("warp %zu, %zu...", w, w + COLOURS)
                                               : words("warp %zu", w));
}
