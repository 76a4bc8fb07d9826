// Shared memory. An array has one address for all blocks; its contents follow the running block.
#include "memory.h"
#include "report.h"
#include "schedule.h"

#include <stdlib.h>
#include <string.h>

bool sim_declaring;

static struct region *dynamic;
static size_t launch_bytes, launch_limit; // of the arrays that this launch has used so far

static struct region *new_array(const char *name, size_t bytes)
{
    struct region *r = sim_new_region(bytes, 0, SIM_SHARED, name);
    if (!r) {
        fprintf(stderr, "simulator: too many buffers leave no room for the array %s\n", name);
        exit(2);
    }
    return r;
}

void *sim_shared(const char *name, size_t bytes, size_t element, size_t columns)
{
    struct region *r = new_array(name, bytes);
    r->element = element;
    r->columns = columns;
    r->is_variable = true;
    sim_declaring = sim_thread != NULL;
    return r->base;
}

void *sim_dynamic_shared(const char *name)
{
    if (!dynamic)
        dynamic = new_array(name, MOST_SHARED_BYTES);
    dynamic->bytes = sim_grid.launch.shared_bytes;
    sim_declaring = sim_thread != NULL;
    return dynamic->base;
}

// All extern __shared__ arrays are the same memory, which goes by the name last declared.
int sim_name_dynamic_shared(const char *name, size_t element)
{
    static const char *last; // a string literal
    if (name != last)
        snprintf(dynamic->name, sizeof dynamic->name, "%s", last = name);
    dynamic->element = element;
    return 0;
}

void sim_prepare_shared(size_t most_bytes)
{
    launch_limit = most_bytes;
    launch_bytes = sim_grid.launch.shared_bytes;
    if (dynamic)
        dynamic->bytes = launch_bytes;
}

static void add_to_launch(struct region *r, site_t site)
{
    r->last_launch = sim_grid.serial;
    launch_bytes += r == dynamic || !sim_checking ? 0 : r->bytes; // a twin has its own arrays
    if (launch_bytes <= launch_limit)
        return;
    if (sim_fault(BAD_LAUNCH, ERROR, sim_grid.site)) {
        sim_explain("Use smaller arrays, or a smaller block.",
                    "a block needs %zu bytes of shared memory, and may have only %zu", launch_bytes,
                    launch_limit);
        sim_note(site, "that includes %s, used here", r->name);
    }
    sim_abandon(cudaErrorLaunchOutOfResources);
}

void sim_switch_shared(struct region *r, site_t site)
{
    const struct block *block = sim_thread->block;
    struct shadow *from = r->shadow, *to = &r->copies[block->seat];
    if (!to->written) {
        to->written = sim_zeroed(map_bytes(r->capacity), 1);
        to->saved = sim_zeroed(r->capacity, 1);
        to->shift = 2;
    }
    if (r->last_launch != sim_grid.serial)
        add_to_launch(r, site);
    else if (from != to)
        memcpy(from->saved, r->base, r->bytes);
    r->shadow = to;
    if (to->block_started == block->started) {
        memcpy(r->base, to->saved, r->bytes);
        return;
    }
    to->block_started = block->started;
    memset(r->base, 0xff, r->bytes);
    memset(to->written, 0, map_bytes(r->bytes));
    if (to->history)
        memset(to->history, 0, r->bytes);
}
