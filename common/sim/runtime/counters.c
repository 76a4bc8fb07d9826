// Lanes run one after another. Their accesses belong to one request when they come from the same
// instruction, in the same trip of every loop around it.
#include "runtime.h"

enum { BUCKETS = 1 << 13, BANKS = 32, BANK_BYTES = 4, SECTOR_SHIFT = 5 };

// The running warp's requests. Number 0 is none, and heads the list.
static struct request *requests;
static size_t capacity;
static uint32_t count, buckets[BUCKETS];

static uint32_t new_request(uint64_t key, uint32_t previous)
{
    requests = sim_grow(requests, &capacity, count + 2, sizeof *requests);
    if (count++ == 0)
        requests[0].next = 0;
    struct request *r = &requests[count];
    r->key = key;
    r->lanes = r->unwritten = 0;
    r->next = requests[previous].next;
    requests[previous].next = count;
    r->next_in_hash = buckets[key % BUCKETS];
    return buckets[key % BUCKETS] = count;
}

static uint32_t find_request(uint64_t key, uint32_t previous)
{
    const uint32_t likely = count ? requests[previous].next : 0; // what the lane before did next
    if (likely && requests[likely].key == key)
        return likely;
    for (uint32_t i = buckets[key % BUCKETS]; i; i = requests[i].next_in_hash)
        if (requests[i].key == key)
            return i;
    return new_request(key, previous);
}

struct request *sim_join_request(site_t site, enum operation operation, const struct region *region,
                                 uintptr_t target)
{
    struct thread *t = sim_thread;
    const bool shared = region && region->space == SIM_SHARED;
    const uint64_t owner = !shared ? 0 : region->array ? 2 + region->rank : 1; // each has its banks
    const uint64_t origin = mix(t->key, (uint64_t)site << 8 | owner << 3 | operation);
    // A lane that comes again, as with the pieces of a struct, goes on to a request of its own.
    const bool again = t->request && requests[t->request].origin == origin;
    uint64_t key = again ? mix(requests[t->request].key, 1) : origin;
    while (t->request = find_request(key, t->request), requests[t->request].lanes >> sim_lane & 1)
        key = mix(key, 1);
    struct request *r = &requests[t->request];
    r->origin = origin;
    r->site = site;
    r->operation = operation;
    r->region = region;
    r->lanes |= 1u << sim_lane;
    r->target[sim_lane] = target;
    return r;
}

// Fills `units` with the different pieces of 2^shift bytes that the lanes touch.
static unsigned distinct(const struct request *r, unsigned lanes, int shift, uintptr_t units[WARP])
{
    unsigned n = 0;
    uintptr_t highest = 0;
    FOR_EACH_LANE(lane, lanes) {
        const uintptr_t unit = r->target[lane] >> shift;
        unsigned later = unit > highest ? 0 : n;
        while (later && units[later - 1] != unit)
            later--;
        if (!later)
            units[n++] = unit;
        highest = unit > highest ? unit : highest;
    }
    return n;
}

// One pass serves one word from each bank: a whole warp of 4-byte accesses, or half or a quarter
// of a warp of wider ones. Lanes that want the same word share it.
static unsigned bank_conflicts(const struct request *r)
{
    const unsigned width = r->bytes < BANK_BYTES ? BANK_BYTES : r->bytes;
    const unsigned group = BANKS * BANK_BYTES / width;
    unsigned conflicts = 0;
    for (unsigned first = 0; first < WARP; first += group) {
        uintptr_t words[WARP];
        unsigned char in_bank[BANKS] = {0};
        unsigned passes = 1;
        const unsigned n =
            distinct(r, r->lanes & ~0u >> (WARP - group) << first, __builtin_ctz(width), words);
        for (unsigned i = 0; i < n; i++)
            if (++in_bank[words[i] & (group - 1)] > passes)
                passes++;
        conflicts += passes - 1;
    }
    return conflicts;
}

static void count_request(const struct request *r)
{
    if (r->operation == SYNCWARP)
        return;
    struct sim_counts *c = &sim_site(r->site)->in_launch;
    if (!r->region) {
        c->shuffles++;
        return;
    }
    uintptr_t units[WARP];
    const unsigned lanes = (unsigned)__builtin_popcount(r->lanes);
    const bool shared = r->region->space == SIM_SHARED;
    c->lanes += lanes;
    if (shared) {
        c->shared_requests++;
        c->bank_conflicts += bank_conflicts(r);
    } else {
        c->global_requests++;
        c->sectors += distinct(r, r->lanes, SECTOR_SHIFT, units);
        const uint64_t used = (uint64_t)distinct(r, r->lanes, 0, units) * r->bytes;
        c->used_bytes += used;
        if (r->operation == READ && sim_options.marking)
            sim_totals.loaded_bytes += used;
    }
    if (r->operation == ATOMIC) {
        *(shared ? &c->shared_atomics : &c->atomics) += lanes;
        c->serialised += lanes - distinct(r, r->lanes, 0, units);
    }
}

void sim_drop_requests(void)
{
    for (; count; count--)
        buckets[requests[count].key % BUCKETS] = 0;
}

void sim_count_requests(const struct warp *warp)
{
    if (!count)
        return;
    for (uint32_t i = requests[0].next; i; i = requests[i].next) {
        count_request(&requests[i]);
        if (sim_is_traced(warp->lanes->block))
            sim_trace_request(warp->lanes, &requests[i]);
    }
    sim_drop_requests();
    FOR_EACH_LANE(lane, warp->all)
        warp->lanes[lane].request = 0;
}
