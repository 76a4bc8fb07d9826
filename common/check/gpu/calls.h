// What the user's function has asked of CUDA, since these were last cleared.
#ifndef CHECK_CALLS_H
#define CHECK_CALLS_H

#include <stdbool.h>

extern bool allocates, synchronises;

// An error stays for the harness to find.
#ifdef __cplusplus
extern "C"
#endif
    void
    wait_for_gpu(void);

#endif
