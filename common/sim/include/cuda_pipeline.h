// Asynchronous copies from global to shared memory. See runtime/pipeline.c.
#pragma once

SIM_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0)
{
    sim_start_copy(to, from, bytes, zeros);
}
#define __pipeline_commit sim_commit_copies
#define __pipeline_wait_prior sim_wait_for_copies
