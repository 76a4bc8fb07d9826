// A library's call, as a contender. Each file NAME.cu exports a list of these, NAME_peers, that
// ends in an empty one.
#pragma once

#include "step.h"

// Calls of one name for one problem are all timed, and the fastest at each shape is recorded.
struct peer {
    const char *name;
    struct step step;
    int cccl; // the CUB_VERSION that it was built with, or 0

    // For a library that wants its input, or gives its answer, in another form. step.run does all
    // three of these, and only `call` is timed. `prepare` fills the scratch, once for each input.
    void (*prepare)(const struct job *job), (*call)(const struct job *job),
        (*unpack)(const struct job *job);
};
