// Gathers what the lanes of a warp do into requests, and counts and traces those.

// One instruction of one warp.
struct request {
    uint64_t origin, key; // its instruction and loop trips; and those made unique
    uint32_t next;        // in program order
    uint32_t next_in_hash;
    site_t site;
    enum operation operation;
    const struct region *region; // NULL for a call that touches no memory
    unsigned bytes, lanes, unwritten;
    uintptr_t target[WARP]; // each lane's address, or the lane that it shuffles from
};

// counters.c
struct request *sim_join_request(site_t site, enum operation operation, const struct region *region,
                                 uintptr_t target);
void sim_count_requests(const struct warp *warp);
void sim_drop_requests(void);

// lines.c: a launch gathers counts for each site, and they join the totals when it is over.
struct site_counts {
    struct site *site;
    struct sim_counts counts;
};
typedef LIST(struct site_counts) launch_counts;
launch_counts sim_take_counts(void); // the caller frees the list
void sim_add_counts(launch_counts list);

// trace.c
void sim_count_barrier(const struct thread *thread); // and trace it
void sim_trace_request(const struct thread *warp, const struct request *request);

static inline bool sim_is_traced(const struct block *block)
{
    return sim_options.trace && block->index == sim_options.trace_block;
}
