// What is ordered between streams, and between a stream and the host.
#ifndef SIM_STREAMS_H
#define SIM_STREAMS_H

#include "memory.h"

// More streams than this share clocks, which orders them.
enum { STREAMS = 32 };

// For each stream, how much of its work is known to be over.
struct clock {
    uint64_t of[STREAMS];
};

cudaStream_t sim_new_stream(bool blocking);

// A kernel, a copy or a fill joins a stream, and then says which memory it uses.
void sim_enqueue(cudaStream_t stream, site_t site, bool is_kernel);
void sim_use(struct region *region, enum operation operation, struct span span);
void sim_host_use(struct region *region, enum operation operation, struct span span, site_t site);

struct clock sim_stream_clock(cudaStream_t stream); // all that new work there would follow
void sim_stream_waits(cudaStream_t stream, const struct clock *clock);
void sim_host_waits(const struct clock *clock); // NULL for all work
void sim_host_waits_for(cudaStream_t stream);
bool sim_host_has_waited(const struct clock *clock);

#endif
