// What differs between the simulator (sim/) and a GPU (gpu/).
#ifndef BACKEND_H
#define BACKEND_H

#include "worker.h"

#ifdef __cplusplus
extern "C" {
#endif

extern const bool is_simulated;

// Around each checked call. The second fills in the cost of `result`.
void before_call(const struct attempt *attempt);
void after_call(struct result *result);

void copy_on_device(void *to, const void *from, size_t bytes);

// Always the same 32 bytes, which both the host and a kernel may read.
void *memory_for_both(void);

// Prints times or counts beside ours, at the shapes of exchange->shown. A wrong answer on the way
// is left in exchange->attempt and exchange->result.
void measure_function(void);

#ifdef __cplusplus
}
#endif

#endif
