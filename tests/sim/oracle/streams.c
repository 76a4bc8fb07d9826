// Runs seeded random programs of fills, events and waits on several streams. It keeps for each
// piece of work the set of all earlier work that must be over, and compares its races with the
// simulator's.
#include "sim/include/cuda_runtime_api.h"
#include "sim/sim.h"

#include <string.h>

enum {
    PROGRAMS = 20000,
    LENGTH = 40,
    STREAMS = 4,
    EVENTS = 2,
    BUFFERS = 4,
    FIRST_NON_BLOCKING = 3
};

static cudaStream_t streams[STREAMS]; // the first is the default stream
static cudaEvent_t events[EVENTS];
static char *buffers[BUFFERS];

// Each is a set of steps.
static struct {
    uint64_t stream[STREAMS], event[EVENTS], host, wrote[BUFFERS];
} over;

static uint64_t state;

static unsigned below(unsigned limit)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33) % limit;
}

// The default stream and the blocking streams take turns.
static uint64_t before_new_work(unsigned s)
{
    over.stream[s] |= over.host;
    for (unsigned other = 0; other < FIRST_NON_BLOCKING && s < FIRST_NON_BLOCKING; other++)
        if (s == 0 || other == 0)
            over.stream[s] |= over.stream[other];
    return over.stream[s];
}

// Whether the step races with earlier work.
static bool take_step(unsigned step)
{
    const unsigned s = below(STREAMS), e = below(EVENTS), b = below(BUFFERS), dice = below(12);
    bool races = false;
    if (dice < 3) {
        cudaMemsetAsync(buffers[b], 0, 1, streams[s]);
        races = (over.wrote[b] & ~before_new_work(s)) != 0;
        over.stream[s] |= over.wrote[b] = (uint64_t)1 << step;
    } else if (dice < 6) {
        cudaEventRecord(events[e], streams[s]);
        over.event[e] = before_new_work(s);
    } else if (dice < 10) {
        cudaStreamWaitEvent(streams[s], events[e], 0);
        over.stream[s] |= over.event[e];
    } else if (dice == 10) {
        cudaEventSynchronize(events[e]);
        over.host |= over.event[e];
    } else {
        cudaStreamSynchronize(streams[s]);
        over.host |= before_new_work(s);
    }
    return races;
}

int main(void)
{
    sim_configure(&(struct sim_settings){.quiet = true});
    for (unsigned s = 1; s < STREAMS; s++)
        cudaStreamCreateWithFlags(&streams[s], s >= FIRST_NON_BLOCKING ? cudaStreamNonBlocking : 0);
    for (unsigned e = 0; e < EVENTS; e++)
        cudaEventCreate(&events[e]);
    for (unsigned b = 0; b < BUFFERS; b++)
        buffers[b] = sim_alloc(1, 0, 1, "buffer");

    unsigned racy = 0, disagreements = 0;
    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        state = seed * 0x9e3779b97f4a7c15u;
        memset(&over, 0, sizeof over);
        sim_reset();
        bool raced = false, agrees = true;
        for (unsigned step = 0; step < LENGTH && !raced; step++) {
            raced = take_step(step);
            agrees &= raced == (sim_counts().errors > 0);
        }
        racy += raced;
        disagreements += !agrees;
    }
    printf("%u programs, %u of them racy: %u disagreements\n", PROGRAMS, racy, disagreements);
    return disagreements > 0 || racy < PROGRAMS / 10 || racy > PROGRAMS * 9 / 10;
}
