// The view `tree`: draws the graph of flow.h, one row under another.
#include "example.h"
#include "panel.h"

#include <stdlib.h>
#include <string.h>

static const double ROOMY = 17; // the width of a slot that has room for a label of full size

struct tree {
    struct panel *panel;
    struct canvas *canvas;
    struct flow flow;
    bool has_values;
    double left;       // where column 0 starts
    double cell, tall; // the size of a slot on the page
    double *row_tops;  // 0 for a row that is not drawn

    // What the key must explain.
    bool has_slots, has_idle, has_padding, has_unused, has_tags;
    bool has_wait[GRIDSYNC + 1];
};

// How far values move sideways to reach a row.
struct reach {
    unsigned most;
    bool is_even; // all that move go the same distance
};

static double top_of(const struct tree *tree, const struct row *row)
{
    return row == NULL ? 0 : tree->row_tops[row - tree->flow.rows];
}

static double middle_of(const struct tree *tree, unsigned column)
{
    return tree->left + (column + 0.5) * tree->cell - (tree->cell >= 8 ? 0.75 : 0);
}

static struct reach reach_of(const struct row *row)
{
    struct reach reach = {0, true};
    for (const struct node *node = row->nodes; node < row->nodes + row->count; node++)
        for (size_t i = 0; i < node->sources.count; i++) {
            const unsigned far =
                (unsigned)abs((int)node->sources.list[i].column - (int)node->column);
            if (far > 0 && reach.most > 0 && far != reach.most)
                reach.is_even = false;
            if (far > reach.most)
                reach.most = far;
        }
    return reach;
}

static struct words class_of(struct tree *tree, const struct node *node, bool is_garbage)
{
    tree->has_unused |= node->is_unused;
    return words("%s%s", is_garbage ? "bad" : colour(node->thread / WARP),
                 node->is_unused ? " dim" : "");
}

// A value that has lain in its slot for some levels is first brought straight down.
static void draw_sources(struct tree *tree, const struct node *node)
{
    const double cell = tree->cell;
    const double width = cell >= ROOMY ? 1.6 : cell >= 8 ? 1.2 : cell >= 4 ? 0.8 : 0.5;
    for (size_t i = 0; i < node->sources.count; i++) {
        const struct place *const source = &node->sources.list[i];
        if (top_of(tree, source->row) == 0)
            continue;
        const struct words class = class_of(tree, node, holds_garbage(source));
        const double x = middle_of(tree, source->column);
        const double top = top_of(tree, source->row) + tree->tall;
        const struct row *const written_in = source->node == NULL ? NULL : source->node->row;
        if (written_in != source->row && top_of(tree, written_in) != 0)
            segment(tree->canvas, class.s, width, x, top_of(tree, written_in) + tree->tall, x, top);
        segment(tree->canvas, class.s, width, x, top, middle_of(tree, node->column),
                tree->canvas->y);
    }
}

static void draw_slot(const struct tree *tree, const char *class, unsigned column,
                      const char *label)
{
    const double y = tree->canvas->y;
    box(tree->canvas, class, tree->left + column * tree->cell, y, tree->cell, tree->tall);
    const char *const ink = *label == '?' ? "mark" : "on";
    if (*label != '\0' && tree->cell >= 10)
        text(tree->canvas, words(tree->cell >= ROOMY ? "%s mid" : "%s tiny mid", ink).s,
             middle_of(tree, column), y + (tree->cell >= ROOMY ? 12.5 : 11.5), label);
}

// The slots that this row leaves as they were.
static void draw_other_slots(struct tree *tree, const struct row *row)
{
    const struct array *const array = row->array;
    enum { UNWRITTEN, WRITTEN_BEFORE, WRITTEN_NOW };
    unsigned char *const states = allocated(calloc(array->length + 1, 1));
    bool is_first = true;
    for (const struct row *other = tree->flow.rows; other <= row; other++) {
        if (other->array != array)
            continue;
        is_first &= other == row || top_of(tree, other) == 0;
        for (size_t i = 0; i < other->count; i++)
            states[other->nodes[i].column] = other == row ? WRITTEN_NOW : WRITTEN_BEFORE;
    }
    for (unsigned column = 0; column < array->length; column++)
        if (states[column] == UNWRITTEN && array->slots[column].is_read_unwritten) {
            draw_slot(tree, is_first ? "bad" : "bad dim", column, is_first ? "?" : "");
        } else if (states[column] != WRITTEN_NOW) {
            draw_slot(tree, "idle", column, "");
            tree->has_idle = true;
        }
    tree->has_slots = true;
    free(states);
}

// A slot shows its value if there is an example, and otherwise the thread that writes it.
static struct words label_of(const struct tree *tree, const struct node *node)
{
    if (node->is_garbage)
        return words("?");
    if (tree->has_values)
        return node->is_unused ? words("%s", "") : example_text(node->value);
    return tree->cell >= ROOMY ? words("t%u", node->thread) : words("%s", "");
}

static void draw_node(struct tree *tree, const struct node *node)
{
    const struct words class = class_of(tree, node, node->is_garbage);
    const double cell = tree->cell, x = middle_of(tree, node->column), y = tree->canvas->y;
    if (!tree->has_values && (node->row->kind == IN_REGISTERS || node->row->kind == SHUFFLED)) {
        const double size = cell > 12 ? 10 : cell > 1.5 ? cell * 0.85 : 1;
        dot(tree->canvas, class.s, x, y + tree->tall / 2, size);
        return;
    }
    tree->has_padding |= is_padding(node);
    draw_slot(tree, is_padding(node) ? "pad" : class.s, node->column, label_of(tree, node).s);
    if (tree->has_values && cell >= ROOMY && node->sources.count == 2 &&
        option(&tree->panel->options, "combine") == NULL)
        text(tree->canvas, "small mid", x - 6, y - 3, "+");
}

// Where a thread writes a slot that is not its own, the values alone would not say who adds.
static void draw_thread_tags(struct tree *tree, const struct row *row)
{
    bool is_needed = false;
    for (size_t i = 0; i < row->count; i++)
        is_needed |= row->nodes[i].thread != row->nodes[i].column;
    tree->has_tags |= is_needed;
    for (size_t i = 0; tree->has_tags && row->kind == IN_SHARED && i < row->count; i++)
        text(tree->canvas, "small mid", middle_of(tree, row->nodes[i].column + 1),
             tree->canvas->y + 12.5, words("t%u", row->nodes[i].thread).s);
}

static void draw_row_labels(const struct tree *tree, const struct row *row)
{
    const struct reach reach = reach_of(row);
    const bool has_stride = reach.most > 0 && reach.is_even;
    struct words name = words("%s[]", first_part(row->stage->array.s, 10).s);
    struct words detail = counted(row->stage->active_threads, "thread");
    if (row->kind == IN_REGISTERS) {
        name = words("registers");
    } else if (row->kind == SHUFFLED) {
        name = row->repeats > 0 ? counted(row->repeats + 1, "shuffle") : words("shuffle");
        const char *const move = !row->moves_up ? "down by" : !row->moves_down ? "up by" : "xor";
        if (has_stride)
            detail = words("%s %u", move, reach.most);
    } else if (row->kind == IN_SHARED && has_stride && row->nodes[0].sources.count == 2) {
        name = words("stride %u", reach.most);
    }
    if (tree->panel->shows_lines)
        detail = words("line %ld", row->stage->line);
    text(tree->canvas, "", MARGIN, tree->canvas->y + tree->tall - 17, name.s);
    text(tree->canvas, "faint", MARGIN, tree->canvas->y + tree->tall - 2, detail.s);
}

static struct words note_for(const struct tree *tree, const struct row *row)
{
    const struct stage *const stage = row->stage;
    const struct words action =
        row->kind == IN_REGISTERS ? words("each has a value in a register")
        : row->kind == SHUFFLED   ? words("a shuffle hands values from lane to lane")
                                  : words("%s %s, in %s memory",
                                        stage->operation == ATOMIC ? "an atomic on" : "a write to",
                                          stage->array.s, space_names[stage->space]);
    struct words note = words("%s%s in %s: %s.", at_line(tree->panel, stage).s,
                              counted(stage->active_threads, "thread").s,
                              counted(stage->active_warps, "warp").s, action.s);
    if (tree->has_values)
        note = words("%s%s", note.s, example_sentence(row, &tree->panel->options).s);
    size_t garbage = 0;
    for (size_t i = 0; i < row->count; i++)
        garbage += row->nodes[i].is_garbage;
    if (garbage > 0)
        note = words("%s Garbage reaches %s.", note.s, counted(garbage, "value").s);
    if (row->wait != NULL) {
        const enum operation wait = row->wait->operation;
        const char *const who = wait == SYNCWARP ? "warp" : wait == BARRIER ? "block" : "grid";
        note = words("%s Then the %s waits.", note.s, who);
    }
    return note;
}

// Values that move far get more height, so that their lines stay apart.
static void draw_row(struct tree *tree, const struct row *row)
{
    struct canvas *const canvas = tree->canvas;
    const bool is_first = tree->panel->rows_offered == tree->panel->first_shown;
    canvas->y += is_first ? 20 : (int)(26 + reach_of(row).most * tree->cell / 6);
    tree->row_tops[row - tree->flow.rows] = canvas->y;

    begin_step(canvas, note_for(tree, row).s);
    for (size_t i = 0; i < row->count; i++)
        draw_sources(tree, &row->nodes[i]);
    if (row->kind == IN_SHARED)
        draw_other_slots(tree, row);
    for (size_t i = 0; i < row->count; i++)
        draw_node(tree, &row->nodes[i]);
    if (tree->has_values)
        draw_thread_tags(tree, row);
    draw_row_labels(tree, row);
    canvas->y += tree->tall;
    if (row->wait != NULL) {
        const enum operation wait = row->wait->operation;
        segment(canvas, operation_names[wait], 1, MARGIN, canvas->y + 4, RIGHT, canvas->y + 4);
        tree->has_wait[wait] = true;
    }
    end_step(canvas);
}

static void draw_key(const struct tree *tree)
{
    struct canvas *const canvas = tree->canvas;
    const unsigned warps = (tree->panel->trace.threads + WARP - 1) / WARP;
    canvas->y += 4;
    if (warps > 1)
        key_warps(canvas, warps);
    else if (tree->has_values)
        key_box(canvas, "c0", "a new value");
    else if (tree->has_slots)
        key_box(canvas, "c0", tree->cell >= ROOMY ? "t2: written by thread 2" : "written");
    if (tree->flow.has_shuffles && !tree->has_values) {
        const double x = key_entry(canvas, "a register");
        dot(canvas, warps > 1 ? "waste" : "c0", x + 9, canvas->y - 9, 9);
    }
    if (tree->has_padding)
        key_box(canvas, "pad", "padding");
    if (tree->has_idle)
        key_box(canvas, "idle", "unchanged");
    if (tree->flow.has_garbage)
        key_box(canvas, "bad", "garbage");
    if (tree->has_unused)
        key_box(canvas, "c0 dim", "never reaches the answer");
    if (tree->has_wait[BARRIER])
        key_line(canvas, "barrier", "__syncthreads()");
    if (tree->has_wait[SYNCWARP])
        key_line(canvas, "syncwarp", "__syncwarp()");
    if (tree->has_wait[GRIDSYNC])
        key_line(canvas, "gridsync", "the whole grid waits");
    if (tree->has_tags)
        paragraph(canvas, "faint", MARGIN, "t2: thread 2 does the addition on its left");
}

bool draw_tree(struct panel *panel)
{
    struct tree tree = {.panel = panel, .canvas = &panel->canvas};
    const long shown_threads = option_number(&panel->options, "cols", MAX_THREADS, 1);
    if (shown_threads < panel->trace.threads)
        panel->trace.threads = (unsigned)shown_threads;
    tree.flow = flow_follow(&panel->trace);
    if (!tree.flow.has_tree || tree.flow.columns == 0) {
        flow_free(&tree.flow);
        return does_not_apply(panel, "has no tree: it uses neither shared memory nor shuffles");
    }
    tree.has_values = example_work_out(&tree.flow, &panel->options);
    tree.left = tree.has_values ? 92 : 104;
    tree.cell = (RIGHT - tree.left) / tree.flow.columns;
    tree.tall = tree.cell >= 10 ? 16 : 12;
    tree.row_tops = allocated(calloc(tree.flow.count, sizeof(double)));

    axis(tree.canvas, tree.left, tree.flow.columns);
    text(tree.canvas, "faint", MARGIN, tree.canvas->y - 4,
         tree.flow.has_shuffles ? "thread" : "slot");
    for (size_t r = 0; r < tree.flow.count; r++)
        if (is_shown(panel))
            draw_row(&tree, &tree.flow.rows[r]);
    draw_key(&tree);

    free(tree.row_tops);
    flow_free(&tree.flow);
    return true;
}
