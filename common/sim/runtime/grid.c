// Runs the blocks of a launch: one after another, unless they wait for each other.
#include "order.h"
#include "report.h"
#include "schedule.h"

// --quick checks all blocks until it has done this much work, and then one part in so many.
enum { FIRST_WORK = 1 << 15, SAMPLE = 256 };

struct grid sim_grid;
bool sim_checking, sim_checking_global;
enum sampling sim_sampling;

static struct block seats[RESIDENT_BLOCKS];

static void complete_grid_barrier(unsigned seated)
{
    const struct thread *waiter = NULL;
    uint32_t waiting = 0;
    for (struct block *b = seats; b < seats + seated; b++) {
        if (b->state != AT_GRID_BARRIER)
            continue;
        b->state = RUNNING;
        waiting++;
        waiter = b->waiter;
    }
    if (waiter && waiting < sim_grid.blocks && sim_fault(BARRIER_DIVERGENCE, ERROR, waiter->call))
        sim_explain("Every thread of the grid must reach a grid barrier, even one with no work.",
                    "%s waits for the whole grid, but %u of its %u blocks have exited",
                    sim_who(waiter->block->index, waiter->index).text, sim_grid.blocks - waiting,
                    sim_grid.blocks);
    sim_order_grid();
}

static void start_next_block(struct block *b)
{
    const uint32_t next = sim_grid.started++, last = sim_grid.blocks - 1;
    const uint32_t index = sim_options.reverse ? last - next : next;
    const bool in_sample = next == 0 || next == last ||
                           (sim_options.trace && index == sim_options.trace_block) ||
                           sim_grid.checked_work <= FIRST_WORK + sim_grid.unchecked_work / SAMPLE;
    const bool checked = sim_sampling == EVERY_BLOCK || (sim_sampling == SOME_BLOCKS && in_sample);
    sim_grid.checked += checked;
    sim_start_block(b, index, checked);
}

// A block keeps its seat while it waits, and the next block takes another, if there is one.
static void run_blocks(void)
{
    unsigned seated = 0;
    for (bool busy = true; busy;) {
        bool running = false;
        busy = false;
        for (unsigned seat = 0;
             seat < sim_grid.capacity && (seat < seated || sim_grid.started < sim_grid.blocks);
             seat++) {
            struct block *b = &seats[seat];
            if (seat == seated)
                seats[seated++] = (struct block){
                    .seat = seat, .threads = sim_threads() + seat * sim_grid.threads};
            sim_run_block(b);
            while (b->state == VACANT && sim_grid.started < sim_grid.blocks) {
                start_next_block(b);
                sim_run_block(b);
            }
            running |= b->state == RUNNING;
            busy |= b->state != VACANT;
        }
        if (busy && !running)
            complete_grid_barrier(seated);
    }
}

bool sim_run_grid(void)
{
    sim_order_grid();
    sim_progress();
    sim_start_timing();
    const bool completed = sim_run_guarded(run_blocks);
    sim_stop_timing();
    return completed;
}
