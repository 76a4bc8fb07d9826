// Our own function for the user's task, or for the nearest problem that we have one for.
#ifndef OURS_H
#define OURS_H

#include "worker.h"

#include "harness/trial.h"

struct ours {
    struct step step; // its title names the function; it has no `run` if there is none
    struct trial trial;
};

// This may pose another reading, so measure the user's function first.
struct ours ours_at(const struct attempt *shape);

#endif
