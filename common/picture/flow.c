#include "picture.h"

struct flow flow;

// What each thread has in hand.
static struct hand {
    struct place *reads; // from shared memory, since it last stored
    size_t read_count;
    const struct stage *first_read;
    bool has_read;     // from any memory
    struct node *held; // its value in a register, or NULL
} hands[MAX_THREADS];

static struct list array_names;
static struct array *arrays[MAX_STAGES];

static bool comes_before(struct place a, struct place b)
{
    if (a.row == b.row)
        return a.column < b.column;
    return a.row == NULL || (b.row != NULL && a.row < b.row);
}

// Sources are kept in order, whichever read the compiler put first.
static void add_source(struct node *node, struct place place)
{
    node->sources = resize(node->sources, node->source_count + 1, sizeof place);
    size_t i = node->source_count++;
    for (; i > 0 && comes_before(place, node->sources[i - 1]); i--)
        node->sources[i] = node->sources[i - 1];
    node->sources[i] = place;
    if (place.is_garbage)
        node->is_garbage = flow.has_garbage = true;
}

static void add_held(struct node *node, struct node *held)
{
    if (held != NULL)
        add_source(node, (struct place){held->row, held->column, held, held->is_garbage});
}

static void add_reads(struct node *node, struct hand *hand)
{
    for (size_t i = 0; i < hand->read_count; i++)
        add_source(node, hand->reads[i]);
    hand->read_count = 0;
    hand->has_read = false;
}

static struct row *new_row(const struct stage *stage, enum row_kind kind)
{
    struct node *const nodes = zeroed(stage->active_threads, sizeof *nodes);
    *flow.end = (struct row){.kind = kind, .stage = stage, .nodes = nodes, .end = nodes};
    return flow.end++;
}

static struct node *new_node(struct row *row, unsigned thread, unsigned column)
{
    *row->end = (struct node){.row = row, .thread = thread, .column = column};
    flow.columns = column < flow.columns ? flow.columns : column + 1;
    return row->end++;
}

// NULL for global memory.
static struct array *array_of(const struct stage *stage)
{
    if (!stage->is_shared)
        return NULL;
    const size_t at = position(array_names, stage->array);
    if (at == array_names.count)
        arrays[at] = zeroed(1, sizeof(struct array));
    append_once(&array_names, stage->array);
    return arrays[at];
}

// NULL if the index is out of bounds.
static struct slot *slot_at(struct array *array, long index)
{
    if (index < 0 || (size_t)index >= sizeof array->slots / sizeof *array->slots)
        return NULL;
    array->length = index < array->length ? array->length : (unsigned)index + 1;
    flow.columns = index < flow.columns ? flow.columns : (unsigned)index + 1;
    return &array->slots[index];
}

static struct place read_slot(struct array *array, struct access access)
{
    struct slot *const slot = slot_at(array, access.index);
    if (slot == NULL)
        return (struct place){.is_garbage = true};
    slot->is_read_unwritten |= access.is_unwritten;
    struct node *const node = access.is_unwritten ? NULL : slot->node;
    return (struct place){array->latest_row, (unsigned)access.index, node,
                          node == NULL ? access.is_unwritten : node->is_garbage};
}

static void follow_read(const struct stage *stage)
{
    struct array *const array = array_of(stage);
    for (unsigned t = 0; t < trace.threads; t++) {
        struct hand *const hand = &hands[t];
        hand->has_read |= stage->threads[t].is_active;
        if (!stage->threads[t].is_active || array == NULL)
            continue;
        // The thread has gone round its loop and past a barrier, and has stored nothing. So what it
        // read the last time was not used.
        if (hand->read_count > 0 && hand->first_read->line >= stage->line &&
            hand->first_read->barriers_before != stage->barriers_before)
            hand->read_count = 0;
        if (hand->read_count == 0)
            hand->first_read = stage;
        hand->reads = resize(hand->reads, hand->read_count + 1, sizeof *hand->reads);
        hand->reads[hand->read_count++] = read_slot(array, stage->threads[t]);
    }
}

static void follow_store(const struct stage *stage)
{
    struct array *const array = array_of(stage);
    struct row *const row = new_row(stage, array != NULL ? IN_SHARED : IN_GLOBAL);
    for (unsigned t = 0; t < trace.threads; t++) {
        const struct access access = stage->threads[t];
        struct hand *const hand = &hands[t];
        if (!access.is_active || (array != NULL && slot_at(array, access.index) == NULL))
            continue;
        struct node *const node = new_node(row, t, array != NULL ? (unsigned)access.index : t);
        if (array != NULL ? !hand->has_read : hand->read_count == 0)
            add_held(node, hand->held);
        row->has_input |= hand->has_read;
        node->is_constant = !hand->has_read && node->source_count == 0;
        add_reads(node, hand);
        if (array != NULL) {
            hand->held = NULL;
            array->slots[node->column].node = node;
        }
    }
    if (array != NULL) {
        row->array = array;
        array->latest_row = row;
        flow.has_tree = true;
    }
}

// First adds a row for the values that are about to be shuffled, unless the last shuffle left them.
static void follow_shuffle(const struct stage *stage)
{
    struct row *row = NULL;
    for (unsigned t = 0; row == NULL && t < trace.threads; t++)
        if (stage->threads[t].is_active && (hands[t].has_read || hands[t].held == NULL))
            row = new_row(stage, IN_REGISTERS);
    for (unsigned t = 0; row != NULL && t < trace.threads; t++)
        if (stage->threads[t].is_active) {
            hands[t].held = new_node(row, t, t);
            add_reads(hands[t].held, &hands[t]);
        }

    row = new_row(stage, SHUFFLED);
    for (unsigned t = 0; t < trace.threads; t++) {
        if (!stage->threads[t].is_active)
            continue;
        const unsigned source = t - t % WARP + (unsigned)stage->threads[t].index % WARP;
        struct node *const node = new_node(row, t, t);
        add_held(node, hands[t].held);
        if (source != t)
            add_held(node, hands[source].held);
        row->moves_down |= source > t;
        row->moves_up |= source < t;
    }
    for (struct node *node = row->nodes; node < row->end; node++)
        hands[node->thread].held = node;
    flow.has_tree = flow.has_shuffles = true;
}

// The values that are stored in global memory are the answer, if only a few threads store them.
// Whatever does not lead to them is unused.
static void mark_unused(void)
{
    bool has_answer = false;
    for (const struct row *row = flow.rows; row < flow.end; row++) {
        if (row->kind == IN_GLOBAL && row->end - row->nodes > 1 &&
            4 * (row->end - row->nodes) > trace.threads)
            return;
        for (const struct node *node = row->nodes; node < row->end; node++)
            has_answer |= row->kind == IN_GLOBAL && node->source_count > 0;
    }
    for (const struct row *row = flow.end; has_answer && row-- > flow.rows;)
        for (struct node *node = row->nodes; node < row->end; node++) {
            node->is_unused = !node->is_useful && row->kind != IN_GLOBAL;
            for (size_t i = 0; !node->is_unused && i < node->source_count; i++)
                if (node->sources[i].node != NULL)
                    node->sources[i].node->is_useful = true;
        }
}

// A struct moves field by field, and is drawn as one value.
static bool is_next_field(const struct stage *stage)
{
    for (size_t t = 0; t < MAX_THREADS; t++)
        if (stage == trace.stages || stage->threads[t].index != stage[-1].threads[t].index)
            return false;
    return same(stage->array, stage[-1].array) && same_threads(stage, stage - 1);
}

void follow_trace(void)
{
    struct row *const rows = zeroed(2 * MAX_STAGES, sizeof *rows);
    flow = (struct flow){.rows = rows, .end = rows};
    memset(hands, 0, sizeof hands);
    array_names.count = 0;
    for (const struct stage *stage = trace.stages; stage < trace.end; stage++)
        if (stage->is_wait && flow.end > flow.rows)
            flow.end[-1].wait = stage->operation;
        else if (same(stage->operation, "read"))
            follow_read(stage);
        else if (same(stage->operation, "shuffle") && is_next_field(stage))
            flow.end[-1].repeats++;
        else if (same(stage->operation, "shuffle"))
            follow_shuffle(stage);
        else if (stage->is_store && !is_next_field(stage))
            follow_store(stage);
    mark_unused();
}
