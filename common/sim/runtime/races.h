// The race detector, and the faults that can be judged only when the launch is over.
#ifndef SIM_RACES_H
#define SIM_RACES_H

#include "memory.h"

// The running thread's access, with the memory that it touches.
struct touch {
    struct access access;
    struct region *region;
    const char *address;
    size_t bytes;
};

// races.c: checks the access against earlier ones, and remembers it.
// True if it is the first to that address since the launch began, or since its last grid barrier.
bool sim_check_races(const struct touch *touch);

extern bool sim_races_cut_short; // access.c

// suspects.c. `is_update` says that both threads read the place and then write it, by the same
// code.
void sim_found_race(const struct touch *touch, const struct access *earlier, bool is_update);
void sim_found_unwritten(const struct touch *touch);
void sim_excuse_peek(site_t site);
void sim_report_suspects(void);
void sim_settle_clash(
    void); // two writes that race are judged by whether the second changed anything

// atomics.c: the running thread is about to read this with an atomic or a volatile load.
void sim_try_stale_value(const char *address, size_t bytes, site_t site);
void sim_restore_true_value(void);
void sim_report_stale_read(void);
float sim_global_sum(float old, float value);

// settle.c
enum { STALE_VALUE = 1, CLASH = 2, STORE = 4, EVERYTHING = 7 };
enum { FOR_LOCALS = 1, FOR_EXPLAINING = 2 };
extern unsigned sim_unsettled, sim_watch_stores;
void sim_before_access(const struct touch *touch); // only while sim_watch_stores is set
void sim_settle(unsigned what);

// locals.c
enum { UNSET = 0x7ffac3a5 }; // a NaN as a float, and twice over as a double
void sim_local_access(const char *address, size_t bytes, enum operation operation, site_t site);
void sim_judge_unset_read(bool may_have_mattered);
void sim_check_stored_value(const struct touch *store);
void sim_forget_locals(void);

// At a barrier or a warp call, another thread may take over, or replace, what this one has read.
static inline void sim_pass_unset_on(const struct thread *t)
{
    if (t->unset)
        sim_settle(EVERYTHING);
    if (t->unset)
        sim_judge_unset_read(false);
}

#endif
