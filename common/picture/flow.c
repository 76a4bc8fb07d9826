#include "flow.h"

#include <stdlib.h>
#include <string.h>

// No array in shared memory is this long, so a larger index is out of bounds and is not drawn.
enum { MAX_SLOTS = 1 << 16 };

// What one thread has in hand.
struct hand {
    struct places reads; // from shared memory, since it last stored
    const struct stage *first_read;
    bool has_read;     // from any memory
    struct node *held; // its value in a register, or NULL
};

struct follower {
    const struct trace *trace;
    struct flow flow;
    struct hand hands[MAX_THREADS];
};

bool holds_garbage(const struct place *place)
{
    return place->is_garbage || (place->node != NULL && place->node->is_garbage);
}

bool is_padding(const struct node *node)
{
    return node->is_constant && node->row->has_input;
}

static void append(struct places *places, struct place place)
{
    places->list = allocated(realloc(places->list, (places->count + 1) * sizeof place));
    places->list[places->count++] = place;
}

static bool comes_before(const struct place *a, const struct place *b)
{
    if (a->row == b->row)
        return a->column < b->column;
    return a->row == NULL || (b->row != NULL && a->row < b->row);
}

// Sources are kept in order, whichever read the compiler put first.
static void add_source(struct flow *flow, struct node *node, struct place place)
{
    append(&node->sources, place);
    struct place *const list = node->sources.list;
    size_t i = node->sources.count - 1;
    for (; i > 0 && comes_before(&place, &list[i - 1]); i--)
        list[i] = list[i - 1];
    list[i] = place;
    if (holds_garbage(&place))
        node->is_garbage = flow->has_garbage = true;
}

static void add_held(struct flow *flow, struct node *node, struct node *held)
{
    if (held != NULL)
        add_source(flow, node, (struct place){held->row, held->column, held, false});
}

static void add_reads(struct flow *flow, struct node *node, struct hand *hand)
{
    for (size_t i = 0; i < hand->reads.count; i++)
        add_source(flow, node, hand->reads.list[i]);
    hand->reads.count = 0;
    hand->has_read = false;
}

static struct row *new_row(struct flow *flow, const struct stage *stage, enum row_kind kind)
{
    struct row *const row = &flow->rows[flow->count++];
    *row = (struct row){.kind = kind, .stage = stage};
    row->nodes = allocated(calloc(stage->active_threads + 1, sizeof *row->nodes));
    return row;
}

static void reach_column(unsigned *length, unsigned column)
{
    if (column >= *length)
        *length = column + 1;
}

static struct node *new_node(struct flow *flow, struct row *row, unsigned thread, unsigned column)
{
    struct node *const node = &row->nodes[row->count++];
    *node = (struct node){.row = row, .thread = thread, .column = column};
    reach_column(&flow->columns, column);
    return node;
}

static struct array *array_of(struct flow *flow, const struct stage *stage)
{
    for (size_t i = 0; i < flow->array_count; i++)
        if (strcmp(flow->arrays[i].name, stage->array.s) == 0)
            return &flow->arrays[i];
    struct array *const array = &flow->arrays[flow->array_count++];
    array->name = stage->array.s;
    array->slots = allocated(calloc(MAX_SLOTS, sizeof *array->slots));
    return array;
}

static bool is_in_bounds(const struct access *access)
{
    return access->index >= 0 && access->index < MAX_SLOTS;
}

static struct place read_slot(struct flow *flow, struct array *array, const struct access *access)
{
    if (!is_in_bounds(access))
        return (struct place){.is_garbage = true};
    const unsigned column = (unsigned)access->index;
    struct slot *const slot = &array->slots[column];
    slot->is_read_unwritten |= access->is_unwritten;
    reach_column(&flow->columns, column);
    reach_column(&array->length, column);
    return (struct place){array->latest_row, column, access->is_unwritten ? NULL : slot->node,
                          access->is_unwritten};
}

static void follow_read(struct follower *follower, const struct stage *stage)
{
    for (unsigned t = 0; t < follower->trace->threads; t++) {
        struct hand *const hand = &follower->hands[t];
        if (!stage->threads[t].is_active)
            continue;
        hand->has_read = true;
        if (stage->space != SHARED)
            continue;
        // The thread has gone round its loop and past a barrier, and has stored nothing. So what it
        // read the last time was not used.
        if (hand->reads.count > 0 && hand->first_read->line >= stage->line &&
            hand->first_read->barriers_before != stage->barriers_before)
            hand->reads.count = 0;
        if (hand->reads.count == 0)
            hand->first_read = stage;
        struct flow *const flow = &follower->flow;
        append(&hand->reads, read_slot(flow, array_of(flow, stage), &stage->threads[t]));
    }
}

static void follow_store(struct follower *follower, const struct stage *stage)
{
    struct flow *const flow = &follower->flow;
    struct array *const array = stage->space == SHARED ? array_of(flow, stage) : NULL;
    struct row *const row = new_row(flow, stage, array != NULL ? IN_SHARED : IN_GLOBAL);
    for (unsigned t = 0; t < follower->trace->threads; t++) {
        const struct access *const access = &stage->threads[t];
        struct hand *const hand = &follower->hands[t];
        if (!access->is_active || (array != NULL && !is_in_bounds(access)))
            continue;
        struct node *const node =
            new_node(flow, row, t, array != NULL ? (unsigned)access->index : t);
        if (array != NULL ? !hand->has_read : hand->reads.count == 0)
            add_held(flow, node, hand->held);
        row->has_input |= hand->has_read;
        node->is_constant = !hand->has_read && node->sources.count == 0;
        add_reads(flow, node, hand);
        if (array != NULL) {
            hand->held = NULL;
            array->slots[node->column].node = node;
            reach_column(&array->length, node->column);
        }
    }
    if (array != NULL) {
        row->array = array;
        array->latest_row = row;
        flow->has_tree = true;
    }
}

// Adds a row for the values that are about to be shuffled, unless the last shuffle left them.
static void load_registers(struct follower *follower, const struct stage *stage)
{
    bool is_needed = false;
    for (unsigned t = 0; t < follower->trace->threads; t++) {
        const struct hand *const hand = &follower->hands[t];
        is_needed |= stage->threads[t].is_active && (hand->has_read || hand->held == NULL);
    }
    if (!is_needed)
        return;
    struct row *const row = new_row(&follower->flow, stage, IN_REGISTERS);
    for (unsigned t = 0; t < follower->trace->threads; t++)
        if (stage->threads[t].is_active) {
            struct hand *const hand = &follower->hands[t];
            hand->held = new_node(&follower->flow, row, t, t);
            add_reads(&follower->flow, hand->held, hand);
        }
}

static void follow_shuffle(struct follower *follower, const struct stage *stage)
{
    struct flow *const flow = &follower->flow;
    load_registers(follower, stage);
    struct row *const row = new_row(flow, stage, SHUFFLED);
    for (unsigned t = 0; t < follower->trace->threads; t++) {
        if (!stage->threads[t].is_active)
            continue;
        const unsigned source = t - t % WARP + (unsigned)stage->threads[t].index % WARP;
        struct node *const node = new_node(flow, row, t, t);
        add_held(flow, node, follower->hands[t].held);
        if (source != t)
            add_held(flow, node, follower->hands[source].held);
        row->moves_down |= source > t;
        row->moves_up |= source < t;
    }
    for (size_t i = 0; i < row->count; i++)
        follower->hands[row->nodes[i].thread].held = &row->nodes[i];
    flow->has_tree = flow->has_shuffles = true;
}

// Marks the values that are stored in global memory. Returns false unless they look like the
// answer of a reduction, which only a few threads store.
static bool mark_answers(struct flow *flow, unsigned threads)
{
    bool has_answer = false;
    for (struct row *row = flow->rows; row < flow->rows + flow->count; row++) {
        if (row->kind != IN_GLOBAL)
            continue;
        if (row->count > 1 && 4 * row->count > threads)
            return false;
        for (size_t i = 0; i < row->count; i++) {
            row->nodes[i].is_useful = true;
            has_answer |= row->nodes[i].sources.count > 0;
        }
    }
    return has_answer;
}

static void mark_unused(struct flow *flow)
{
    for (size_t r = flow->count; r-- > 0;)
        for (size_t i = 0; i < flow->rows[r].count; i++) {
            struct node *const node = &flow->rows[r].nodes[i];
            node->is_unused = !node->is_useful;
            for (size_t k = 0; node->is_useful && k < node->sources.count; k++)
                if (node->sources.list[k].node != NULL)
                    node->sources.list[k].node->is_useful = true;
        }
}

struct flow flow_follow(const struct trace *trace)
{
    struct follower *const follower = allocated(calloc(1, sizeof *follower));
    struct flow *const flow = &follower->flow;
    follower->trace = trace;
    flow->rows = allocated(calloc(2 * trace->count, sizeof *flow->rows));
    flow->arrays = allocated(calloc(trace->count, sizeof *flow->arrays));

    for (size_t s = 0; s < trace->count; s++) {
        const struct stage *const stage = &trace->stages[s];
        // A struct moves field by field, and is drawn as one value.
        const bool is_next_field =
            s > 0 && same_array(stage, stage - 1) && same_accesses(stage, stage - 1);
        if (is_wait(stage) && flow->count > 0)
            flow->rows[flow->count - 1].wait = stage;
        else if (stage->operation == READ)
            follow_read(follower, stage);
        else if (stage->operation == SHUFFLE && is_next_field && flow->count > 0)
            flow->rows[flow->count - 1].repeats++;
        else if (stage->operation == SHUFFLE)
            follow_shuffle(follower, stage);
        else if (is_store(stage) && !is_next_field)
            follow_store(follower, stage);
    }
    if (mark_answers(flow, trace->threads))
        mark_unused(flow);

    const struct flow result = *flow;
    for (size_t t = 0; t < MAX_THREADS; t++)
        free(follower->hands[t].reads.list);
    free(follower);
    return result;
}

void flow_free(struct flow *flow)
{
    for (size_t r = 0; r < flow->count; r++) {
        for (size_t i = 0; i < flow->rows[r].count; i++)
            free(flow->rows[r].nodes[i].sources.list);
        free(flow->rows[r].nodes);
    }
    for (size_t i = 0; i < flow->array_count; i++)
        free(flow->arrays[i].slots);
    free(flow->rows);
    free(flow->arrays);
}
