// Several contenders, checked and then timed in turns on the same input.
#pragma once

#include "harness/lesson.h"

struct entry {
    struct contender contender;
    struct trial launch; // a block size and grid of its own, where they are not zero

    struct verdict verdict;               // the times mean nothing unless it is right
    double median_us, lower_us, upper_us; // the quartiles
    size_t samples;
    unsigned block, blocks_per_sm; // as launched
};

// The floor has no step. It only moves the problem's bytes: a read, or a copy if the output is
// large.
#define FLOOR ((struct contender){.name = "floor"})

size_t bytes_moved(const struct problem *problem, const struct trial *trial);

void check_and_time(struct entry *entries, size_t count, const struct problem *problem,
                    const struct trial *trial, const struct options *options);

// pool.c. Copies of one input: enough that each has left the L2 cache before it is used again.
struct pool {
    const struct input *input;
    bool warm;
    char *memory; // for the caller to free; NULL if the input itself is used each time
    size_t b_start, stride, copies, turn;
};

struct pool pool_make(const struct input *input, bool warm);

// Points the job at the next copy.
void pool_next(struct pool *pool, struct job *job);

// stopwatch.cu. The microseconds that the GPU spends on all that is enqueued between the two calls.
void stopwatch_start(void);
double stopwatch_stop(void);
void unpin_cache(void); // lines that were loaded with evict_last would outlast a whole pool

// floor.cu. Enqueues one kernel that reads both ranges, each moved down to a 256-byte boundary.
void read_bytes(const void *a, size_t a_bytes, const void *b, size_t b_bytes);

// The same where b may be the longer one, and the output is large enough to count: it also writes
// that many zeros to `out`, which starts on a 16-byte boundary.
void move_bytes(const void *a, size_t a_bytes, const void *b, size_t b_bytes, void *out,
                size_t out_bytes);

// csv.c. It prints nothing for an entry that was wrong. `commit` may be empty.
void print_csv_header(FILE *to);
void print_csv_row(FILE *to, const struct entry *entry, const struct problem *problem,
                   const struct trial *trial, const char *commit, int cccl);
