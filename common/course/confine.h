// The parts of `confine`, which runs a student's code.
#pragma once

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PROCESSES = 64 };

// What all the processes that descend from this one use, as Linux's /proc shows them.
struct usage {
    size_t processes;
    size_t resident_bytes; // not address space: the simulator maps much that it never touches
    double cpu_seconds;
    bool awake; // one of them is running, or waiting for a core
};

struct usage family_usage(void);

// Returns when none is left.
void family_kill(void);

// Drops every capability. Where Linux allows, it also stops being root, writing outside the current
// folder and signalling other processes. Ends the process on an error.
void give_up_rights(void);
