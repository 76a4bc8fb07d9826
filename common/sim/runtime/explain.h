// --explain: finds the input elements that have no influence on what the host gets back.
#ifndef SIM_EXPLAIN_H
#define SIM_EXPLAIN_H

#include "races.h"

// Data that the host gave the device. A replay uploads `data` as it then is.
struct upload {
    struct region *region;
    size_t offset, bytes;
    unsigned char *data;
    site_t site, launch_site; // of the copy, and of the first launch that read it; or 0
    struct upload *next;
};

// replay.c: logs what the program asks of the device, so that all of it can be done again.
extern bool sim_logging, sim_replaying;
extern struct upload *sim_uploads;
extern size_t sim_observed_bytes; // the most that the host fetched of any one buffer
void sim_log_allocation(struct region *region);
void sim_log_copy(char *to, const char *from, size_t bytes, site_t site);
void sim_log_fill(char *to, int value, size_t bytes);
void sim_log_host_access(struct region *region, size_t offset, size_t bytes,
                         enum operation operation);
void sim_log_first_touch(struct region *region);
void sim_log_launch(void);
bool sim_log_is_whole(void);
uint64_t sim_replay(enum sampling sampling); // a hash of what the host would get; 0 after a crash

// explain.c
void sim_find_lost_inputs(void);
void sim_follow_input(const struct touch *touch); // a read, or a store that has just been made

// patterns.c: as in "elements 32 to 199" or "every odd element". The first element is number
// `first`.
struct phrase sim_pattern(const bool *chosen, size_t count, size_t first);

#endif
