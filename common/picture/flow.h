// How values move through shared memory and shuffles, as a graph with a row for each level.
// A trace has no arithmetic, so a value is taken to come from what its thread has just read.
#pragma once

#include "picture.h"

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
