// __pipeline_memcpy_async. A copy writes garbage when it starts, and its data only when its thread
// waits for it. In between, the place counts as unwritten.
#include "races.h"
#include "report.h"
#include "schedule.h"

struct copy {
    struct touch to;
    const char *from;
    size_t read; // the bytes after these are zeros
    size_t group;
    char data[16];
};

static void report(const struct copy *c, site_t site, const char *what)
{
    if (!sim_fault(RACE_SHARED, ERROR, site))
        return;
    sim_explain("A copy ends only when its own thread has called __pipeline_commit, and then a "
                "__pipeline_wait_prior that covers it. Other threads need a barrier after that.",
                "%s %s, while the copy to %s may not have ended", sim_me().text, what,
                sim_place(c->to.region, c->to.address, c->to.bytes).text);
    sim_note(c->to.access.site, "thread %s starts the copy here",
             sim_coordinates(c->to.access.thread, blockDim).text);
}

void sim_start_copy(void *to, const void *from, size_t bytes, size_t zeros)
{
    struct thread *t = sim_device_thread(CALLER);
    struct region *r = sim_region_at(to);
    const struct region *source = sim_region_at(from);
    const bool from_near = source ? source->space == SIM_SHARED : sim_in_stacks(from);
    if (!r || r->space != SIM_SHARED || r->array || from_near ||
        (bytes != 4 && bytes != 8 && bytes != 16) || zeros > bytes) {
        if (sim_fault(BAD_POINTER, ERROR, CALLER))
            sim_explain("It copies 4, 8 or 16 bytes, from global to the block's shared memory.",
                        "%s cannot make this copy with __pipeline_memcpy_async", sim_me().text);
        sim_abandon(cudaErrorIllegalAddress);
    }
    if (zeros < bytes && source && (uintptr_t)from % bytes)
        sim_stop_misaligned(source, from, bytes, "reads", CALLER);
    t->copies = sim_grow(t->copies, &t->copy_capacity, t->copy_count + 1, sizeof *t->copies);
    struct copy c = {{this_access(CALLER), r, to, bytes}, from, bytes - zeros, t->commits, {0}};
    if (c.read) {
        sim_access(from, c.read, READ, zeros ? BYTEWISE : 0, CALLER);
        memcpy(c.data, from, c.read);
    }
    sim_access(to, bytes, WRITE, 0, CALLER);
    if (!sim_holds(r, to, bytes))
        return;
    memset(to, 0xff, bytes);
    put_bits(r->shadow->written, (size_t)(c.to.address - r->base), bytes, 0);
    t->copies[t->copy_count++] = c;
    sim_grid.has_copies = true;
}

void sim_commit_copies(void)
{
    sim_device_thread(CALLER)->commits++;
}

static void finish(const struct copy *c, site_t site)
{
    struct touch store = c->to;
    const size_t offset = (size_t)(store.address - store.region->base);
    store.access = this_access(site);
    store.access.operation = WRITE;
    sim_settle(EVERYTHING);
    if (sim_checking) {
        for (size_t i = offset; i < offset + store.bytes; i++)
            if (!sim_is_unwritten(store.region, i))
                report(c, site, "finds that something else wrote to the same place");
        if (memcmp(c->data, c->from, c->read) != 0)
            report(c, site, "finds that the source was changed");
        sim_check_races(&store);
    }
    if (sim_watch_stores)
        sim_before_access(&store);
    set_bits(store.region->shadow->written, offset, store.bytes);
    memcpy(store.region->base + offset, c->data, store.bytes);
}

void sim_wait_for_copies(size_t groups_left)
{
    struct thread *t = sim_device_thread(CALLER);
    size_t done = 0;
    for (; done < t->copy_count && t->commits - t->copies[done].group > groups_left; done++)
        finish(&t->copies[done], CALLER);
    t->copy_count -= done;
    if (done)
        memmove(t->copies, t->copies + done, t->copy_count * sizeof *t->copies);
}

bool sim_reads_unfinished_copy(const struct touch *read)
{
    const struct thread *threads = sim_thread->block->threads;
    for (const struct thread *t = threads; t < threads + sim_grid.threads; t++)
        for (size_t i = 0; i < t->copy_count; i++) {
            const struct touch *to = &t->copies[i].to;
            if (to->address < read->address + read->bytes &&
                read->address < to->address + to->bytes) {
                report(&t->copies[i], read->access.site, "reads too early");
                return true;
            }
        }
    return false;
}
