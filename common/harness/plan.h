// The trials that a step must pass (plan.c), and the calls that test code which we did not write
// (calls.c).
#pragma once

#include "trial.h"

enum { MAX_TRIALS = 256 };

struct plan {
    struct trial list[MAX_TRIALS]; // smallest first
    size_t count;
};

static inline size_t elements(struct trial trial)
{
    return trial.rows * trial.cols;
}

void add_to_plan(struct plan *plan, struct trial trial);

// The shape that the options name, or else every shape at which such steps tend to break.
// Ends the program if this device cannot run the step, or the named shape.
struct plan plan_checks(const struct step *step, const struct options *options);

struct planned {
    struct trial trial; // it always names its kind of data
    bool reverse;       // blocks run last to first
    bool again;         // new values go into the buffers of the call before (input_refill)
    bool large;
    const char *note; // what is special about the call, to be said if it fails; may be NULL

    // If not 0, the call is stopped after this much simulated work. That is no failure.
    uint64_t most_work;
};

// What the simulator counted in a call. The counts are 0 on a GPU, or if the call was left out.
struct effort {
    bool is_last;                // make no more calls
    uint64_t blocks, block_size; // of the launch with the most blocks
    uint64_t work;
};

typedef struct effort call_maker(const struct planned *planned);

// Small shapes, or the one that the options name, on each kind of data and in both orders.
void make_small_calls(const struct step *step, const struct options *options, call_maker *call);

// Long loops, many blocks, many rows and many segments, each on one kind of data. The largest are
// left out if they would take more work than `allowance`. A call that is stopped may leave its
// kernel's counters in any state, so it is the last.
void make_large_calls(const struct step *step, call_maker *call, uint64_t allowance);
