// Local variables: an index outside an array, and the use of one that was never set.
//
// A variable that is declared without a value gets a rare NaN. Reading that is not yet a fault, as
// in `if (lane == 0) v = x; v = __shfl_sync(~0u, v, 0);`. It is one when the thread's next store
// may depend on it, or when any thread of the launch stores that very NaN.
#include "races.h"
#include "report.h"

// The launch's first read of an unset variable.
static struct unset_read {
    struct watch watch;
    site_t site;
    uint32_t block;
    unsigned thread;
} first;

long sim_local_index(size_t length, const char *name, long index)
{
    if ((size_t)index < length || !length || !sim_thread)
        return index;
    if (sim_fault(OOB_LOCAL, ERROR, CALLER))
        sim_explain("Size the local array for the largest index, or guard the index.",
                    "%s uses index %ld of %s, which has %zu element%s", sim_me().text, index, name,
                    length, length == 1 ? "" : "s");
    return 0; // so that it harms no other variable
}

void sim_watch(const volatile void *variable, size_t bytes, const char *name)
{
    struct thread *t = sim_thread;
    if (!t || !sim_checking)
        return;
    const uint32_t word = UNSET;
    for (size_t i = 0; i < bytes; i += sizeof word)
        memcpy(as_pointer((uintptr_t)variable + i), &word, sizeof word);
    unsigned i = 0;
    while (i < t->watch_count && t->watches[i].address != variable)
        i++;
    if (i == MOST_WATCHES)
        return;
    t->watches[i] = (struct watch){(const char *)variable, name, (uint32_t)bytes, CALLER};
    t->watch_count += i == t->watch_count;
}

static bool is_unset(const char *address, size_t bytes)
{
    const uint32_t word = UNSET;
    for (size_t i = 0; i < bytes; i += sizeof word)
        if (memcmp(address + i, &word, sizeof word) != 0)
            return false;
    return true;
}

static void report(const struct unset_read *read)
{
    if (!sim_fault(UNINIT_LOCAL, ERROR, read->site))
        return;
    sim_explain("A local variable starts as garbage: give it a value where it is declared, the "
                "identity (0 for a sum) if it accumulates.",
                "%s reads %s, which it has not set", sim_who(read->block, read->thread).text,
                read->watch.name);
    sim_note(read->watch.site, "%s is declared here", read->watch.name);
}

static struct unset_read pending_read(void)
{
    const struct thread *t = sim_thread;
    return (struct unset_read){*t->unset, t->unset_site, t->block->index, t->index};
}

static void report_pending_read(void)
{
    const struct unset_read read = pending_read();
    report(&read);
    sim_thread->unset = NULL;
    first.site = 0;
}

void sim_local_access(const char *address, size_t bytes, enum operation operation, site_t site)
{
    struct thread *t = sim_thread;
    const struct watch *w = t->watches, *end = w + t->watch_count;
    while (w < end && (size_t)(address - w->address) >= w->bytes)
        w++;
    if (w == end || !is_unset(address, bytes))
        return;
    if (operation == WRITE) {
        if (t->unset == w) // as in sum += x
            report_pending_read();
        return;
    }
    t->unset = w;
    t->unset_site = site;
    sim_watch_stores |= FOR_LOCALS;
    if (!first.site)
        first = pending_read();
}

void sim_check_store_of_unset(const struct touch *store, bool is_done)
{
    if (!is_done && sim_thread->unset) {
        report_pending_read();
    } else if (is_done && first.site && store->bytes >= 4 && is_unset(store->address, 4)) {
        report(&first);
        first.site = 0;
    }
}

void sim_forget_locals(void)
{
    first.site = 0;
    sim_watch_stores &= ~(unsigned)FOR_LOCALS;
}
