// Runs seeded random programs in the simulator and under clocks.c, and compares the verdicts.
//
// A program picked blindly would race everywhere, and any detector would agree. So an access that
// the clocks call a race is left out, except for one, in half of the programs. The simulator must
// be silent up to that access, and must report it.
#include "clocks.h"
#include "sim/sim.h"

#include <string.h>

enum { WARP = 32, PROGRAMS = 30000, ACTORS = 6 };

// The same for every block. Each step is for one thread, unless it is a barrier.
static struct {
    unsigned thread; // for SYNCWARP, the warp's first
    struct step step;
} script[MOST_STEPS];

static struct {
    unsigned length, threads, cluster;
    bool has_fences, raced;
    bool splits; // other steps may come between a cluster's ARRIVE and its WAIT
    unsigned races_to_skip;
    unsigned position[THREADS], arrived[MOST_BLOCKS][MOST_STEPS];
    unsigned long long random;
} run;

static unsigned long accesses;

static unsigned below(unsigned limit)
{
    run.random = run.random * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(run.random >> 33) % limit;
}

// A few threads do all the work, so that they often meet.
static void write_script(void)
{
    unsigned actors[ACTORS];
    const bool crowded = below(3) == 0; // one warp, at a few bytes, mostly reading
    for (unsigned i = 0; i < ACTORS; i++)
        actors[i] = below(i % 2 && !crowded ? run.threads : WARP);
    const unsigned span = crowded ? 8 : 8u << below(3), narrowest = below(2) ? 1 : 4;
    const bool has_scopes = below(4) == 0, has_orders = below(2);
    unsigned barriers = 0; // the halves of the cluster's, so far
    for (unsigned i = 0; i < run.length; i++) {
        const unsigned dice = below(run.has_fences ? 28 : 16);
        unsigned thread = actors[below(run.has_fences ? 3 : ACTORS)];
        struct step s = {.shared = !run.has_fences && below(2), .bytes = below(2) ? narrowest : 8};
        const bool is_last = i == run.length - 1, has_arrived = barriers % 2;
        s.owner = below(2 * run.cluster);
        if (has_arrived ? is_last || !run.splits || below(4) == 0
                        : !is_last && run.cluster > 1 && below(12) == 0) {
            s.action = has_arrived ? WAIT : ARRIVE;
            s.offset = barriers++ / 2 % 2;
        } else if (dice < 11) {
            s.action = dice < (crowded ? 9 : 6) ? LOAD : dice < 9 || crowded ? STORE : ADD;
            s.bytes = s.action == ADD ? 4 : s.bytes;
            s.block_scope = has_scopes && below(2);
            s.offset = below(span / s.bytes) * s.bytes;
        } else if (dice < 15) {
            s.action = SYNCWARP;
            s.mask = below(4) ? 1u << thread % WARP : ~0u;
            for (unsigned a = 0; a < ACTORS; a++)
                s.mask |= below(2) << actors[a] % WARP;
            thread -= thread % WARP;
        } else {
            s.action = dice == 15 ? SYNCTHREADS : dice < (has_orders ? 18 : 22) ? FENCE : SIGNAL;
            s.order = has_orders && below(5) ? (enum order)(RELAXED + below(4)) : PLAIN;
            s.offset = below(FLAGS);
        }
        script[i].thread = thread;
        script[i].step = s;
    }
}

// The things that docs/simulator-cuda.md lists under what the simulator cannot see.
static bool is_blind_spot(unsigned thread, const struct step *s)
{
    if (s->action == STORE)
        return clocks_unordered(thread, s, ADD) > 0 && clocks_count(s, ADD) > 1;
    if (s->action == ADD && clocks_out_of_scope(thread, s) > 0 && clocks_count(s, ADD) > 2)
        return true;
    return (run.has_fences || run.splits) && clocks_count(s, s->action) >= 2;
}

static bool allow(unsigned thread, const struct step *s)
{
    if (run.raced || is_blind_spot(thread, s))
        return false;
    const unsigned word = FLAGS + ((s->shared ? 1 + s->owner : 0) * BYTES + s->offset) / 4;
    const unsigned races =
        clocks_unordered(thread, s, STORE) +
        (s->action != LOAD ? clocks_unordered(thread, s, LOAD) : 0) +
        (s->action != ADD ? clocks_unordered(thread, s, ADD) : clocks_out_of_scope(thread, s));
    if (races > 1) // a race with just one earlier access is the hardest to find
        return false;
    if (races && run.has_fences && s->action == ADD)
        return false; // the atomic might itself bring the order that it lacks
    if (races && run.races_to_skip-- > 0)
        return false;
    if (races && sim_counts().errors == 0)
        run.raced = true;
    if (s->action == ADD)
        clocks_atomic(thread, word);
    clocks_record(thread, s);
    accesses++;
    return true;
}

// The last thread to come to a barrier completes it.
static bool takes(unsigned block, unsigned thread, unsigned i, struct step *s)
{
    const unsigned me = block * BLOCK + thread, first = block - block % run.cluster;
    *s = script[i].step;
    // Half of the steps name one block for the whole cluster, and the others a neighbour.
    s->owner = first + (s->owner + (s->owner < run.cluster ? block : 0)) % run.cluster;
    if (s->action == ARRIVE || s->action == WAIT) {
        (s->action == ARRIVE ? clocks_arrive : clocks_wait)(me, 2 * first + s->offset);
        return true;
    }
    if (s->action == SYNCTHREADS || s->action == SYNCWARP) {
        const unsigned long long members = s->action == SYNCWARP
                                               ? (unsigned long long)s->mask << script[i].thread
                                               : ~0ull >> (BLOCK - run.threads);
        if (!(members >> thread & 1))
            return false;
        if (++run.arrived[block][i] == (unsigned)__builtin_popcountll(members))
            clocks_meet(block * BLOCK, members);
        return true;
    }
    if (script[i].thread != thread)
        return false;
    if (s->action == FENCE)
        clocks_fence(me);
    else if (s->action == SIGNAL)
        clocks_signal(me, s->offset, s->order);
    else
        return allow(me, s);
    return true;
}

void next_step(unsigned block, unsigned thread, struct step *step)
{
    unsigned *i = &run.position[block * BLOCK + thread];
    while (*i < run.length)
        if (takes(block, thread, (*i)++, step))
            return;
    *step = (struct step){.action = END};
}

static bool agrees(unsigned seed)
{
    static const char zeros[BYTES];
    char *data = sim_alloc(BYTES, 0, 1, "data");
    unsigned *flags = sim_alloc(FLAGS * sizeof *flags, 0, sizeof *flags, "flags");
    sim_write(data, zeros, BYTES);
    sim_write(flags, zeros, FLAGS * sizeof *flags);

    memset(&run, 0, sizeof run);
    run.random = seed * 0x9e3779b97f4a7c15u;
    run.length = 8 + below(MOST_STEPS - 8);
    run.threads = below(3) ? BLOCK : WARP;
    run.has_fences = below(2);
    run.races_to_skip = below(2) ? below(4) : ~0u;
    run.cluster = below(3) ? 1 : 2 + below(3) / 2;
    run.splits = run.cluster > 1 && below(2);
    write_script();
    clocks_reset();
    sim_configure(&(struct sim_settings){.strict = true, .reverse = below(2), .quiet = true});
    sim_reset();
    launch(run.cluster * (1 + below(MOST_BLOCKS / run.cluster)), run.cluster, run.threads, data,
           flags);
    sim_free(data);
    sim_free(flags);
    return run.raced == (sim_counts().errors > 0);
}

int main(void)
{
    unsigned racy = 0, disagreements = 0;
    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        if (!agrees(seed) && disagreements++ < 20)
            printf("seed %u: the simulator %s\n", seed,
                   run.raced ? "misses a race" : "reports a race that is none");
        racy += run.raced;
    }
    printf("%u programs, %u of them racy, %lu accesses: %u disagreements\n", PROGRAMS, racy,
           accesses, disagreements);
    return disagreements > 0 || racy < PROGRAMS / 4 || racy > PROGRAMS * 3 / 4;
}
