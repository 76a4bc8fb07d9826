// How values move through shared memory and shuffles, as a graph with a row for each level.
// A trace has no arithmetic, so a value is taken to come from what its thread has just read.
#ifndef PICTURE_FLOW_H
#define PICTURE_FLOW_H

#include "trace.h"

// Where a value lies when it is read.
struct place {
    const struct row *row; // the last row that wrote to its array, or NULL if none has
    unsigned column;
    struct node *node; // the value, or NULL if it is not known
    bool is_garbage;   // nothing has written there
};

struct places {
    struct place *list;
    size_t count;
};

// One value, which one thread holds in a register or writes to memory.
struct node {
    const struct row *row;
    unsigned thread, column;
    struct places sources;
    double value;              // see example.h
    bool is_garbage;           // it comes from a slot that nothing has written
    bool is_constant;          // it comes from nothing that was read
    bool is_useful, is_unused; // whether it reaches the answer; both false if there is no answer
};

// An array in shared memory.
struct array {
    const char *name;
    unsigned length; // as far as the block has touched it
    const struct row *latest_row;
    struct slot {
        struct node *node;
        bool is_read_unwritten;
    } * slots;
};

enum row_kind { IN_SHARED, IN_GLOBAL, IN_REGISTERS, SHUFFLED };

struct row {
    enum row_kind kind;
    const struct stage *stage;
    const struct stage *wait;  // the barrier that follows, or NULL
    const struct array *array; // for IN_SHARED
    struct node *nodes;
    size_t count;
    unsigned repeats; // further shuffles, for the other fields of a struct
    bool moves_down, moves_up;
    bool has_input; // some thread read a value before it wrote
};

struct flow {
    struct row *rows;
    size_t count;
    struct array *arrays;
    size_t array_count;
    unsigned columns;
    bool has_tree, has_shuffles, has_garbage;
};

struct flow flow_follow(const struct trace *trace);
void flow_free(struct flow *flow);

bool holds_garbage(const struct place *place);

// Padding is what some threads write without reading, while the rest of the row has input.
bool is_padding(const struct node *node);

#endif
