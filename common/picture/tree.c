// The view `tree`: draws the graph of flow.c, one row under another.
#include "picture.h"

static const double ROOMY = 17; // the width of a slot that has room for a label of full size

static struct tree {
    bool has_values, is_maximum;
    double left;       // where column 0 starts
    double cell, tall; // the size of a slot on the page

    // What the key must explain.
    bool has_slots, has_idle, has_padding, has_unused, has_tags;
    struct list waits;
} tree;

// Padding is what some threads write without reading, while the rest of the row has input.
static bool is_padding(const struct node *node)
{
    return node->is_constant && node->row->has_input;
}

// A trace holds no values. The option values=3,1,4 supplies some for the first row, and is repeated
// as often as it takes. Any other value is the sum of its sources, or with combine=max the largest.
static double example_for(const struct node *node, struct list values)
{
    if (node->source_count == 0 && !is_padding(node))
        return strtod(values.items[node->column % values.count], NULL);
    double value = tree.is_maximum ? -INFINITY : 0;
    for (size_t i = 0; i < node->source_count; i++) {
        const struct node *const source = node->sources[i].node;
        if (source != NULL)
            value = tree.is_maximum ? fmax(value, source->value) : value + source->value;
    }
    return value;
}

static void work_out_example(void)
{
    if (!matches(words("%s,", option("values")),
                 "^([-+]?([0-9]*[.]?[0-9]+(e[-+]?[0-9]+)?|inf),)+$"))
        die("values=%s is not a list of numbers, such as 3,1,4", option("values"));
    if (*option("combine") != '\0' && !tree.is_maximum)
        die("combine=%s is not known: use max, or leave it out for a sum", option("combine"));
    const struct list values = split(option("values"), ",");
    for (const struct row *row = flow.rows; row < flow.end; row++)
        for (struct node *node = row->nodes; node < row->end; node++)
            node->value = example_for(node, values);
}

static const char *value_text(const struct node *node)
{
    return node->value == -INFINITY ? "-∞" : words("%g", node->value);
}

// A sentence that shows one thread's work in the row, or nothing if no thread combines two values.
static const char *example_sentence(const struct row *row)
{
    for (const struct node *node = row->nodes; tree.has_values && node < row->end; node++) {
        const struct place *const sources = node->sources;
        if (node->source_count != 2 || node->is_garbage || !sources[0].node || !sources[1].node)
            continue;
        const char *const a = value_text(sources[0].node), *const b = value_text(sources[1].node);
        if (tree.is_maximum)
            return words(" Thread %u keeps the larger of %s and %s.", node->thread, a, b);
        return words(" Thread %u adds %s + %s = %g.", node->thread, a, b, node->value);
    }
    return "";
}

static const char *note_for(const struct row *row)
{
    const struct stage *const stage = row->stage;
    const char *action = words("%s %s, in %s memory",
                               same(stage->operation, "atomic") ? "an atomic on" : "a write to",
                               stage->array, stage->space);
    if (row->kind == IN_REGISTERS)
        action = "each has a value in a register";
    if (row->kind == SHUFFLED)
        action = "a shuffle hands values from lane to lane";
    const char *note =
        words("%s%s in %s: %s.%s", at_line(stage), counted(stage->active_threads, "thread"),
              counted(stage->active_warps, "warp"), action, example_sentence(row));
    size_t garbage = 0;
    for (const struct node *node = row->nodes; node < row->end; node++)
        garbage += node->is_garbage;
    if (garbage > 0)
        note = words("%s Garbage reaches %s.", note, counted(garbage, "value"));
    if (row->wait != NULL)
        note = words("%s Then the %s waits.", note,
                     same(row->wait, "syncwarp")  ? "warp"
                     : same(row->wait, "barrier") ? "block"
                                                  : "grid");
    return note;
}

// How far values move sideways to reach a row.
struct reach {
    unsigned most;
    bool is_stride; // some move, and all of those go the same distance
};

static struct reach reach_of(const struct row *row)
{
    struct reach reach = {0, false};
    for (const struct node *node = row->nodes; node < row->end; node++)
        for (size_t i = 0; i < node->source_count; i++) {
            const unsigned far = (unsigned)abs((int)node->sources[i].column - (int)node->column);
            if (far > 0 && far != reach.most)
                reach = (struct reach){far > reach.most ? far : reach.most, reach.most == 0};
        }
    return reach;
}

static double middle_of(unsigned column)
{
    return tree.left + (column + 0.5) * tree.cell - (tree.cell >= 8 ? 0.75 : 0);
}

static const char *class_of(const struct node *node, bool is_garbage)
{
    const char *const class = is_garbage ? "bad" : colour(node->thread / WARP);
    tree.has_unused |= node->is_unused;
    return node->is_unused ? dimmed(class) : class;
}

// A value that has lain in its slot for some levels is first brought straight down.
static void draw_source(const struct node *node, struct place source)
{
    if (source.row == NULL || source.row->top == 0)
        return;
    const char *const class = class_of(node, source.is_garbage);
    const double width = tree.cell >= ROOMY ? 1.6
                         : tree.cell >= 8   ? 1.2
                         : tree.cell >= 4   ? 0.8
                                            : 0.5;
    const double x = middle_of(source.column), top = source.row->top + tree.tall;
    if (source.node != NULL && source.node->row != source.row && source.node->row->top != 0)
        segment(class, width, x, source.node->row->top + tree.tall, x, top);
    segment(class, width, x, top, middle_of(node->column), canvas.y);
}

static void draw_slot(const char *class, unsigned column, const char *label)
{
    box(class, tree.left + column * tree.cell, canvas.y, tree.cell, tree.tall);
    if (*label != '\0' && tree.cell >= 10)
        text(words(tree.cell >= ROOMY ? "%s mid" : "%s tiny mid", *label == '?' ? "mark" : "on"),
             middle_of(column), canvas.y + (tree.cell >= ROOMY ? 12.5 : 11.5), label);
}

// The slots that this row leaves as they were.
static void draw_other_slots(const struct row *row)
{
    enum state { UNWRITTEN, WRITTEN_BEFORE, WRITTEN_NOW };
    enum state *const states = zeroed(row->array->length, sizeof *states);
    bool is_first = true;
    for (const struct row *other = flow.rows; other <= row; other++) {
        if (other->array != row->array)
            continue;
        is_first &= other == row || other->top == 0;
        for (const struct node *node = other->nodes; node < other->end; node++)
            states[node->column] = other == row ? WRITTEN_NOW : WRITTEN_BEFORE;
    }
    for (unsigned column = 0; column < row->array->length; column++)
        if (states[column] == UNWRITTEN && row->array->slots[column].is_read_unwritten) {
            draw_slot(is_first ? "bad" : "bad dim", column, is_first ? "?" : "");
        } else if (states[column] != WRITTEN_NOW) {
            draw_slot("idle", column, "");
            tree.has_idle = true;
        }
    tree.has_slots = true;
}

// A slot shows its value if there is an example, and otherwise the thread that writes it.
static void draw_node(const struct node *node)
{
    const char *const class = class_of(node, node->is_garbage), *label = "";
    const double cell = tree.cell, x = middle_of(node->column);
    if (!tree.has_values && (node->row->kind == IN_REGISTERS || node->row->kind == SHUFFLED)) {
        dot(class, x, canvas.y + tree.tall / 2, cell > 12 ? 10 : cell > 1.5 ? cell * 0.85 : 1);
        return;
    }
    if (node->is_garbage)
        label = "?";
    else if (tree.has_values && !node->is_unused)
        label = value_text(node);
    else if (!tree.has_values && cell >= ROOMY)
        label = words("t%u", node->thread);
    tree.has_padding |= is_padding(node);
    draw_slot(is_padding(node) ? "pad" : class, node->column, label);
    if (tree.has_values && cell >= ROOMY && node->source_count == 2 && !tree.is_maximum)
        text("small mid", x - 6, canvas.y - 3, "+");
    // Where a thread writes a slot that is not its own, the values alone would not say who adds.
    tree.has_tags |= tree.has_values && node->thread != node->column;
}

static void draw_labels(const struct row *row, struct reach reach)
{
    for (const struct node *node = row->nodes; node < row->end; node++)
        if (tree.has_tags && row->kind == IN_SHARED)
            text("small mid", middle_of(node->column + 1), canvas.y + 12.5,
                 words("t%u", node->thread));
    const char *name = words("%s[]", first_part(row->stage->array, 10));
    const char *detail = counted(row->stage->active_threads, "thread");
    if (row->kind == IN_REGISTERS) {
        name = "registers";
    } else if (row->kind == SHUFFLED) {
        name = row->repeats > 0 ? counted(row->repeats + 1, "shuffle") : "shuffle";
        const char *const move = !row->moves_up ? "down by" : !row->moves_down ? "up by" : "xor";
        detail = reach.is_stride ? words("%s %u", move, reach.most) : detail;
    } else if (row->kind == IN_SHARED && reach.is_stride && row->nodes[0].source_count == 2) {
        name = words("stride %u", reach.most);
    }
    text("", MARGIN, canvas.y + tree.tall - 17, name);
    text("faint", MARGIN, canvas.y + tree.tall - 2,
         panel.shows_lines ? words("line %ld", row->stage->line) : detail);
}

// Values that move far get more height, so that their lines stay apart.
static void draw_row(struct row *row)
{
    const struct reach reach = reach_of(row);
    canvas.y +=
        panel.rows_offered == panel.first_shown ? 20 : (int)(26 + reach.most * tree.cell / 6);
    row->top = canvas.y;
    begin_step(note_for(row));
    for (const struct node *node = row->nodes; node < row->end; node++)
        for (size_t i = 0; i < node->source_count; i++)
            draw_source(node, node->sources[i]);
    if (row->kind == IN_SHARED)
        draw_other_slots(row);
    for (const struct node *node = row->nodes; node < row->end; node++)
        draw_node(node);
    draw_labels(row, reach);
    canvas.y += tree.tall;
    if (row->wait != NULL) {
        segment(row->wait, 1, MARGIN, canvas.y + 4, RIGHT, canvas.y + 4);
        append_once(&tree.waits, row->wait);
    }
    end_step();
}

static void key_wait(const char *wait, const char *label)
{
    if (has(tree.waits, wait)) {
        const double x = key_entry(label);
        segment(wait, 1.5, x, canvas.y - 9, x + 16, canvas.y - 9);
    }
}

static void draw_key(void)
{
    const unsigned warps = (trace.threads + WARP - 1) / WARP;
    canvas.y += 4;
    if (warps > 1)
        key_warps(warps);
    else if (tree.has_values)
        key_box("c0", "a new value");
    else if (tree.has_slots)
        key_box("c0", tree.cell >= ROOMY ? "t2: written by thread 2" : "written");
    if (flow.has_shuffles && !tree.has_values) {
        const double x = key_entry("a register");
        dot(warps > 1 ? "waste" : "c0", x + 9, canvas.y - 9, 9);
    }
    if (tree.has_padding)
        key_box("pad", "padding");
    if (tree.has_idle)
        key_box("idle", "unchanged");
    if (flow.has_garbage)
        key_box("bad", "garbage");
    if (tree.has_unused)
        key_box("c0 dim", "never reaches the answer");
    key_wait("barrier", "__syncthreads()");
    key_wait("syncwarp", "__syncwarp()");
    key_wait("gridsync", "the whole grid waits");
    if (tree.has_tags)
        paragraph("faint", MARGIN, "t2: thread 2 does the addition on its left");
}

const char *draw_tree(void)
{
    if (option_number("cols", MAX_THREADS, 1) < trace.threads)
        trace.threads = (unsigned)option_number("cols", MAX_THREADS, 1);
    follow_trace();
    if (!flow.has_tree || flow.columns == 0)
        return "has no tree: it uses neither shared memory nor shuffles";
    tree = (struct tree){.has_values = *option("values") != '\0',
                         .is_maximum = same(option("combine"), "max")};
    if (tree.has_values)
        work_out_example();
    tree.left = tree.has_values ? 92 : 104;
    tree.cell = (RIGHT - tree.left) / flow.columns;
    tree.tall = tree.cell >= 10 ? 16 : 12;
    axis(flow.has_shuffles ? "thread" : "slot", tree.left, flow.columns);
    for (struct row *row = flow.rows; row < flow.end; row++)
        if (is_shown())
            draw_row(row);
    draw_key();
    return NULL;
}
