// What only the simulator, among devices, can be told.
#ifndef SETTINGS_H
#define SETTINGS_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// Later calls write that block's trace to `file`. NULL ends that.
void trace_to(FILE *file, size_t block);

// For an exercise, whose trials are so small that only a wrong answer can reach a limit.
void count_limits_as_faults(void);

// For an exercise too: see `marking` and `absent_byte` in sim.h.
void mark_with(uint8_t absent_byte);

// For a user's own kernel: what `make sim` only warns of is no fault.
void forgive_warnings(void);

// For an exercise whose answer must keep an order: see `reverse_warps` in sim.h.
void reverse_warps_too(void);

#endif
