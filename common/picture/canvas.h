// What the views draw with. A panel is 480 units wide, and is drawn from the top down.
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "words/words.h"

#include <stdbool.h>
#include <stdio.h>

static const double MARGIN = 12, RIGHT = 468, LINE = 18;
static const double LETTER = 7.4; // the average width of a letter, in a wide font
enum { COLOURS = 4, MAX_PATHS = 64 };

// Text that grows in memory.
struct buffer {
    FILE *stream;
    char *text;
    size_t size;
};

// Boxes and lines are strokes. Those that look alike share one path, so that the file stays small.
struct path {
    struct words attributes;
    struct buffer data;
};

struct canvas {
    FILE *out;
    double y;     // how far down the drawing has got
    double key_x; // where the next entry of the key goes, or 0 before the first
    struct path paths[MAX_PATHS];
    size_t path_count;
    struct buffer texts;
};

void buffer_open(struct buffer *buffer);
// Writes the text to `to`, unless that is NULL, and frees it.
void buffer_close(struct buffer *buffer, FILE *to);

// A `class` is one or more of the names in frame.c's style sheet. This gives the nth colour's.
const char *colour(size_t number);

// A number as SVG takes it, with one decimal place at most.
struct words coordinate(double x);

void stroke(struct canvas *canvas, const char *attributes, double width, const char *data);
void box(struct canvas *canvas, const char *class, double x, double top, double width,
         double height);
void dot(struct canvas *canvas, const char *class, double x, double y, double size);
void segment(struct canvas *canvas, const char *class, double width, double x1, double y1,
             double x2, double y2);
void text(struct canvas *canvas, const char *class, double x, double baseline, const char *content);

// Takes from `*rest` the words that fit in `letters`, and returns them.
struct words next_line(const char **rest, size_t letters);

// Text from x to the right margin, on as many lines as it needs.
void paragraph(struct canvas *canvas, const char *class, double x, const char *content);

// Numbers over `count` columns, which reach from x to the right margin.
void axis(struct canvas *canvas, double x, size_t count);

// Writes out what has been drawn. Whatever is drawn later lies on top of it.
void flush(struct canvas *canvas);

// On the site, the reader can go through a picture one step at a time, and see each step's note.
void begin_step(struct canvas *canvas, const char *note);
void end_step(struct canvas *canvas);

// The key, under the picture. key_entry writes the label, and returns the x of its sample.
double key_entry(struct canvas *canvas, const char *label);
void key_box(struct canvas *canvas, const char *class, const char *label);
void key_line(struct canvas *canvas, const char *class, const char *label);
void key_warps(struct canvas *canvas, size_t warps);

#endif
