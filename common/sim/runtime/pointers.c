// Says what is wrong with an address that a kernel may not use.
#include "memory.h"
#include "report.h"
#include "schedule.h"

extern const char __data_start[], _end[];

static bool is_argument(const char *pointer)
{
    for (size_t i = 0; i < sim_grid.launch.word_count; i++)
        if (as_pointer(sim_grid.launch.words[i]) == pointer)
            return true;
    return false;
}

static bool is_near_argument(const char *address)
{
    for (size_t i = 0; i < sim_grid.launch.word_count; i++)
        if ((uintptr_t)address - sim_grid.launch.words[i] < UINT32_MAX)
            return true;
    return false;
}

// Outside device memory a kernel may use the program's constants, and the
// references that stand for its __shared__ and __device__ variables.
bool sim_is_harmless(const char *address, size_t bytes, enum operation operation)
{
    if (address < __executable_start || address >= _end)
        return false;
    if (address < __data_start)
        return operation == READ && !is_argument(address); // a const array of the host's
    if (operation == READ)
        return (bytes == sizeof(void *) && sim_in_arena(*(void *const *)address)) ||
               sim_is_builtin(address);
    const bool declaring = sim_declaring;
    sim_declaring = false;
    return declaring && bytes == sizeof(void *);
}

// A signed index that overflowed lands 2^32 elements too early.
static bool report_overflow(const char *address, size_t bytes, enum operation operation,
                            site_t site)
{
    for (size_t size = 1; size <= 16; size *= 2) {
        const char *meant = address + (size << 32);
        const struct region *r = sim_region_at(meant);
        if (!r || r->freed || !sim_holds(r, meant, bytes) ||
            (r->element ? r->element : bytes) % size)
            continue;
        if (sim_fault(OOB_GLOBAL, ERROR, site))
            sim_explain(
                "A 32-bit index has overflowed: work it out in size_t, and convert before you "
                "multiply, as in (size_t)row * cols.",
                "%s %s an address that is 2^32 elements before %s", sim_me().text,
                sim_verb(operation), sim_place(r, meant, bytes).text);
        return true;
    }
    return false;
}

void sim_report_bounds(const struct region *r, const char *address, size_t bytes,
                       enum operation operation, site_t site)
{
    const bool shared = r->space == SIM_SHARED;
    if (report_overflow(address, bytes, operation, site) ||
        !sim_fault(shared ? OOB_SHARED : OOB_GLOBAL, ERROR, site))
        return;
    const bool huge = sim_index(r, address, r->element ? r->element : bytes) < -(1 << 28);
    sim_explain(huge ? "A 32-bit index has probably overflowed: work it out in size_t."
                : shared && !r->is_variable
                    ? "An extern __shared__ array has only the bytes given as the launch's third "
                      "parameter. If those are right, find out why the index got there."
                    : INDEX_CURE,
                "%s %s %s, but %s", sim_me().text, sim_verb(operation),
                sim_place(r, address, bytes).text, sim_extent(r, bytes).text);
}

// An unsigned index that went below zero lands 2^32 elements further on.
static bool report_wrapped_index(const char *address, size_t bytes, enum operation operation,
                                 site_t site)
{
    for (size_t element = 1; element <= 16; element *= 2) {
        const char *meant = address - (element << 32);
        const struct region *r = sim_region_at(meant);
        if (r && !r->freed && meant < r->base + r->bytes &&
            (r->element ? r->element : bytes) % element == 0) {
            sim_report_bounds(r, meant < r->base ? meant : address, bytes, operation, site);
            return true;
        }
    }
    return false;
}

// The buffer, among the launch's arguments, from which some 32-bit index would lead here.
static const struct region *argument_in_reach(const char *address, size_t bytes)
{
    for (size_t i = 0; i < sim_grid.launch.word_count; i++) {
        const struct region *r = sim_region_at(as_pointer(sim_grid.launch.words[i]));
        const ptrdiff_t index =
            r && !r->freed ? sim_index(r, address, r->element ? r->element : bytes) : 0;
        if (index >= INT32_MIN && index < -(1 << 28))
            return r;
    }
    return NULL;
}

// True if the address is a buffer's, but for an index that did not fit in 32 bits.
static bool report_bad_index(const char *address, size_t bytes, enum operation operation,
                             site_t site)
{
    if (report_overflow(address, bytes, operation, site) ||
        report_wrapped_index(address, bytes, operation, site))
        return true;
    if (sim_region_at(address) || is_near_argument(address))
        return false;
    const struct region *origin = argument_in_reach(address, bytes);
    if (origin)
        sim_report_bounds(origin, address, bytes, operation, site);
    return origin != NULL;
}

struct stray {
    const char *what, *cure;
};

// What lies at an address that is in no buffer, live or freed.
static struct stray stray_at(const char *address)
{
    if ((uintptr_t)address < 1 << 20)
        return (struct stray){"memory through a null pointer",
                              "Check that cudaMalloc was called for it, and succeeded."};
    if (sim_in_stacks(address))
        return (struct stray){
            "local memory that is not its own",
            "Check the index into the local array. A thread can use only its own locals."};
    if (sim_in_arena(address))
        return (struct stray){"an address that is in no buffer",
                              "Check the index: it is far outside its array."};
    if (is_near_argument(address))
        return (struct stray){"an address that is not in device memory",
                              "A kernel cannot use host memory: pass it a pointer from cudaMalloc, "
                              "and copy the data there."};
    if (address >= __executable_start && address < _end)
        return (struct stray){"a host variable",
                              "A kernel cannot use a variable of the host's: declare it __device__ "
                              "or __constant__, or pass its value as an argument."};
    return (struct stray){
        "an address that is not in device memory",
        "A kernel can use only device memory. Check where this pointer came from: "
        "it may be a host pointer inside a struct, a host variable, never set, or "
        "overwritten by an index past a local array."};
}

void sim_stop_at_bad_pointer(const char *address, size_t bytes, enum operation operation,
                             site_t site)
{
    const bool local = sim_in_stacks(address);
    if ((local || !report_bad_index(address, bytes, operation, site)) &&
        sim_fault(local ? OOB_LOCAL : BAD_POINTER, ERROR, site)) {
        const struct region *freed = sim_region_at(address);
        const struct stray stray = stray_at(address);
        if (freed)
            sim_explain("Free a buffer only after the last kernel that uses it.",
                        "%s %s %s, which has been freed", sim_me().text, sim_verb(operation),
                        sim_place(freed, address, bytes).text);
        else
            sim_explain(stray.cure, "%s %s %s", sim_me().text, sim_verb(operation), stray.what);
        sim_note(sim_grid.site, "the launch is here");
    }
    sim_abandon(cudaErrorIllegalAddress);
}

void sim_stop_misaligned(const struct region *r, const char *address, size_t bytes,
                         const char *verb, site_t site)
{
    if (sim_fault(MISALIGNED, ERROR, site))
        sim_explain("An access must start at a multiple of its size: handle the elements before "
                    "that point singly, or pad each row.",
                    "%s %s %zu bytes at %s, which is %zu past a multiple of %zu", sim_me().text,
                    verb, bytes, sim_place(r, address, 4).text,
                    (size_t)((uintptr_t)address % bytes), bytes);
    sim_abandon(cudaErrorMisalignedAddress);
}
