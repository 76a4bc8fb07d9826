// The read floor: the time that the loads alone take. No reduction can beat it by much.
#ifndef FLOOR_H
#define FLOOR_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Enqueues one kernel that reads both ranges, each moved down to a 256-byte boundary.
void read_bytes(const void *a, size_t a_bytes, const void *b, size_t b_bytes);

#ifdef __cplusplus
}
#endif

#endif
