// What the views work with. docs/writing.md describes them.
#pragma once

#include "words/words.h"

#include <math.h>

// canvas.c draws a stack of panels. Each is 480 units wide, and is drawn from the top down.

static const double MARGIN = 12, RIGHT = 468, LINE = 18;
static const double LETTER = 7.4; // the average width of a letter, in a wide font

extern struct canvas {
    double y;     // how far down the panel the drawing has got
    double key_x; // where the next entry of the key goes, or 0 before the first
} canvas;

void begin_panel(const char *title);
void end_panel(bool is_kept);
void print_picture(void);

// Writes out what has been drawn, and then the piece of SVG. Whatever is drawn later lies on top.
void flush(const char *next_piece);

// On the site, the reader can go through a picture one step at a time, and see each step's note.
void begin_step(const char *note);
void end_step(void);

// A `class` is one or more of the names in canvas.c's style sheet. This gives the nth colour's.
const char *colour(size_t number);
const char *dimmed(const char *class);

void box(const char *class, double x, double top, double width, double height);
void row_of_idle_boxes(double x, double top, double width, double height); // to the right margin
void dot(const char *class, double x, double y, double size);
void segment(const char *class, double width, double x1, double y1, double x2, double y2);
void text(const char *class, double x, double baseline, const char *content);

// The words of the text, in lines of at most so many letters.
struct list wrapped(const char *content, double letters);

// Text from x to the right margin, on as many lines as it needs.
void paragraph(const char *class, double x, const char *content);

// Numbers over `count` columns, which reach from x to the right margin.
void axis(const char *name, double x, size_t count);

// The key, under the picture. key_entry writes the label, and returns the x of its sample.
double key_entry(const char *label);
void key_box(const char *class, const char *label);
void key_warps(size_t warps);

// trace.c reads one launch of a simulator trace. docs/simulator-inside.md gives the format.

enum { WARP = 32, MAX_THREADS = 1024, MAX_WARPS = MAX_THREADS / WARP, MAX_STAGES = 2000 };

struct access {
    bool is_active;
    bool is_unwritten; // nothing had written the place
    long index;        // into the array; for a shuffle, the source lane
};

// One instruction, as the whole block carried it out. In a loop, the nth trips of all warps between
// two barriers make one stage.
struct stage {
    long line, barriers_before, element_bytes, lane_bytes;
    const char *operation, *space, *buffer; // as the trace has them
    const char *array;                      // the buffer, as the picture calls it
    bool is_wait, is_store, is_shared;
    unsigned active_threads, active_warps;
    bool has_warp[MAX_WARPS];
    struct access threads[MAX_THREADS];
};

extern struct trace {
    const char *kernel;
    struct stage *stages, *end;
    unsigned threads;  // one more than the highest thread that did anything
    bool is_cut_short; // the block did more than is kept here
} trace;

// Reads the launch that the panel's options choose, or dies.
void read_trace(void);

// Whether both do the same operation with the same threads.
bool same_threads(const struct stage *a, const struct stage *b);

// flow.c finds how values move through shared memory and shuffles: a graph with a row per level.
// A trace has no arithmetic, so a value is taken to come from what its thread has just read.

// Where a value lies when it is read.
struct place {
    const struct row *row; // the last row that wrote to its array, or NULL if none has
    unsigned column;
    struct node *node; // the value, or NULL if it is not known
    bool is_garbage;   // nothing has written there, or the value comes from such a place
};

// One value, which one thread holds in a register or writes to memory.
struct node {
    const struct row *row;
    unsigned thread, column;
    struct place *sources;
    size_t source_count;
    double value;              // an example, which tree.c works out
    bool is_garbage;           // one of its sources is
    bool is_constant;          // it comes from nothing that was read
    bool is_useful, is_unused; // whether it reaches the answer; both false if there is no answer
};

// An array in shared memory.
struct array {
    unsigned length; // as far as the block has touched it
    const struct row *latest_row;
    struct slot {
        struct node *node;
        bool is_read_unwritten;
    } slots[1 << 16]; // no array is this long, so a larger index is out of bounds and is not drawn
};

struct row {
    enum row_kind { IN_SHARED, IN_GLOBAL, IN_REGISTERS, SHUFFLED } kind;
    const struct stage *stage;
    const char *wait;          // the operation of the barrier that follows, or NULL
    const struct array *array; // for IN_SHARED
    struct node *nodes, *end;
    unsigned repeats; // further shuffles, for the other fields of a struct
    bool moves_down, moves_up;
    bool has_input; // some thread read a value before it wrote
    double top;     // on the page, or 0 if it is not drawn
};

extern struct flow {
    struct row *rows, *end;
    unsigned columns;
    bool has_tree, has_shuffles, has_garbage;
} flow;

void follow_trace(void);

// panel.c reads the recipe of the panel that is being drawn.

extern struct panel {
    const char *source; // the file that it is drawn from
    struct list recipe; // the view, and then its options, as in "tree" "show=1-6"
    bool shows_lines;   // rows are labelled with their source lines
    size_t first_shown, last_shown, rows_offered;
} panel;

void read_recipe(const char *source, const char *recipe);

// The option's value, or "" if it was not given.
const char *option(const char *name);

// Dies unless the option is absent, or is a whole number that is at least `least`.
long option_number(const char *name, long absent, long least);

// Counts a row, and says whether the option `show` wants it.
bool is_shown(void);

// "Line 12: " if the panel shows source lines, and otherwise nothing.
const char *at_line(const struct stage *stage);

// Each view returns NULL, or else why it does not apply to the kernel.
const char *draw_tree(void);
const char *draw_lanes(void);
const char *draw_banks(void);
const char *draw_memory(void);
const char *draw_matrix(void);

// These two draw a file that an author writes, and not a trace.
const char *draw_timeline(void);
const char *draw_cells(void);
