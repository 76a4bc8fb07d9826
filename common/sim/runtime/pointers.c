// Says what is wrong with an address that a kernel may not use.
#include "runtime.h"

// Whether the address is less than `reach` bytes past one of the launch's arguments.
static bool is_near_argument(const char *address, size_t reach)
{
    for (size_t i = 0; i < sim_grid.launch.word_count; i++)
        if ((uintptr_t)address - sim_grid.launch.words[i] < reach)
            return true;
    return false;
}

#define IS_IN(variable) ((uintptr_t)address - (uintptr_t)(&(variable)) < sizeof(variable))

// Outside device memory a kernel may use the program's constants, and the
// references that stand for its __shared__ and __device__ variables.
bool sim_is_harmless(const char *address, size_t bytes, enum operation operation)
{
    if (address < __executable_start || address >= _end)
        return false;
    if (address < __data_start)
        return operation == READ && !is_near_argument(address, 1); // a const array of the host's
    if (operation == READ)
        return (bytes == sizeof(void *) && sim_in_arena(*(void *const *)address)) ||
               address == (const char *)&sim_lane || IS_IN(threadIdx) || IS_IN(blockIdx) ||
               IS_IN(blockDim) || IS_IN(gridDim);
    const bool declaring = sim_declaring;
    sim_declaring = false;
    return declaring && bytes == sizeof(void *);
}

// A signed index that overflowed lands 2^32 elements too early.
static bool report_overflow(const struct touch *t)
{
    for (size_t size = 1; size <= 16; size *= 2) {
        const char *meant = t->address + (size << 32);
        const struct region *r = sim_region_at(meant);
        if (!r || r->freed || !sim_holds(r, meant, t->bytes) || sim_element(r, t->bytes) % size)
            continue;
        if (sim_fault("oob-global", ERROR, t->access.site))
            sim_explain(
                "A 32-bit index has overflowed: work it out in size_t, and convert before you "
                "multiply, as in (size_t)row * cols.",
                "%s %s an address that is 2^32 elements before %s", sim_me().text,
                sim_verb(t->access.operation), sim_place(r, meant, t->bytes).text);
        return true;
    }
    return false;
}

void sim_report_bounds(const struct touch *t)
{
    const struct region *r = t->region;
    const bool shared = r->space == SIM_SHARED;
    if (report_overflow(t) ||
        !sim_fault(shared ? "oob-shared" : "oob-global", ERROR, t->access.site))
        return;
    const bool huge = sim_index(r, t->address, sim_element(r, t->bytes)) < -(1 << 28);
    sim_explain(huge ? "A 32-bit index has probably overflowed: work it out in size_t."
                : shared && !r->is_variable
                    ? "An extern __shared__ array has only the bytes given as the launch's third "
                      "parameter. If those are right, find out why the index got there."
                    : INDEX_CURE,
                "%s, but %s", sim_deed(t).text, sim_extent(r, t->bytes).text);
}

// True if the address is a buffer's, but for a wrong 32-bit index.
static bool report_far_index(struct touch t)
{
    // An unsigned index that went below zero lands 2^32 elements further on.
    for (size_t size = 1; size <= 16; size *= 2) {
        const char *meant = t.address - (size << 32);
        struct region *r = sim_region_at(meant);
        if (r && !r->freed && meant < r->base + r->bytes && sim_element(r, t.bytes) % size == 0) {
            sim_report_bounds(
                &(struct touch){t.access, r, meant < r->base ? meant : t.address, t.bytes});
            return true;
        }
    }
    const bool far = !t.region && !is_near_argument(t.address, UINT32_MAX);
    for (size_t i = 0; far && i < sim_grid.launch.word_count; i++) {
        struct region *r = t.region = sim_region_at(as_pointer(sim_grid.launch.words[i]));
        const ptrdiff_t index =
            r && !r->freed ? sim_index(r, t.address, sim_element(r, t.bytes)) : 0;
        if (index >= INT32_MIN && index < -(1 << 28)) {
            sim_report_bounds(&t);
            return true;
        }
    }
    return false;
}

// What lies at an address that is in no buffer, live or freed.
static struct rule stray_at(const char *address)
{
    const struct rule rules[] = {
        {(uintptr_t)address < 1 << 20, "memory through a null pointer",
         "Check that cudaMalloc was called for it, and succeeded."},
        {sim_in_stacks(address), "local memory that is not its own",
         "Check the index into the local array. A thread can use only its own locals."},
        {sim_in_arena(address), "an address that is in no buffer",
         "Check the index: it is far outside its array."},
        {is_near_argument(address, UINT32_MAX), "an address that is not in device memory",
         "A kernel cannot use host memory: pass it a pointer from cudaMalloc, and copy the data "
         "there."},
        {address >= __executable_start && address < _end, "a host variable",
         "A kernel cannot use a variable of the host's: declare it __device__ or __constant__, or "
         "pass its value as an argument."},
        {true, "an address that is not in device memory",
         "A kernel can use only device memory. Check where this pointer came from: it may be a "
         "host pointer inside a struct, a host variable, never set, or overwritten by an index "
         "past a local array."}};
    return first_broken(rules);
}

void sim_stop_at_bad_pointer(const struct touch *t)
{
    const bool local = sim_in_stacks(t->address);
    const struct rule stray = stray_at(t->address);
    if ((local || !(report_overflow(t) || report_far_index(*t))) &&
        sim_fault(local ? "oob-local" : "bad-pointer", ERROR, t->access.site)) {
        if (t->region)
            sim_explain("Free a buffer only after the last kernel that uses it.",
                        "%s, which has been freed", sim_deed(t).text);
        else
            sim_explain(stray.cure, "%s %s %s", sim_me().text, sim_verb(t->access.operation),
                        stray.why);
        sim_note(sim_grid.launch.site, "the launch is here");
    }
    sim_abandon(cudaErrorIllegalAddress);
}

void sim_stop_misaligned(const struct touch *t, const char *verb)
{
    if (sim_fault("misaligned", ERROR, t->access.site))
        sim_explain("An access must start at a multiple of its size: handle the elements before "
                    "that point singly, or pad each row.",
                    "%s %s %zu bytes at %s, which is %zu past a multiple of %zu", sim_me().text,
                    verb, t->bytes, sim_place(t->region, t->address, 4).text,
                    (size_t)((uintptr_t)t->address % t->bytes), t->bytes);
    sim_abandon(cudaErrorMisalignedAddress);
}
