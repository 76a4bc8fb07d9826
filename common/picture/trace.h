// One launch of a simulator trace. docs/simulator-inside.md gives the format of the file.
#ifndef PICTURE_TRACE_H
#define PICTURE_TRACE_H

#include "options.h"

enum { WARP = 32, MAX_THREADS = 1024, MAX_WARPS = MAX_THREADS / WARP };

enum operation { READ, WRITE, ATOMIC, SHUFFLE, VOTE, SYNCWARP, BARRIER, GRIDSYNC };
enum space { NO_SPACE, SHARED, GLOBAL };

extern const char *const operation_names[], *const space_names[];

struct access {
    bool is_active;
    bool is_unwritten; // nothing had written the place
    long index;        // into the array; for a shuffle, the source lane
};

// One instruction, as the whole block carried it out.
struct stage {
    long line, barriers_before;
    enum operation operation;
    enum space space;
    struct words array;
    long element_bytes, lane_bytes;
    unsigned active_threads, active_warps;
    bool has_warp[MAX_WARPS];
    struct access threads[MAX_THREADS];
};

struct trace {
    struct words kernel;
    struct stage *stages;
    size_t count;
    unsigned threads;  // one more than the highest thread that did anything
    bool is_cut_short; // the block did more than is kept here
};

// Reads the launch that the options choose, or dies.
struct trace trace_read(const char *path, const struct options *options);
void trace_free(struct trace *trace);

bool is_wait(const struct stage *stage);
bool is_store(const struct stage *stage);
bool same_array(const struct stage *a, const struct stage *b);

// Whether both do the same operation with the same threads; and at the same indices too.
bool same_threads(const struct stage *a, const struct stage *b);
bool same_accesses(const struct stage *a, const struct stage *b);

#endif
