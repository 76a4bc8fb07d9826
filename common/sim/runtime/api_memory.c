// CUDA's calls that allocate and free memory, and what host code may do to that memory.
#include "runtime.h"

#include <ctype.h>

// No GPU has this much, so a program that asks for it is testing its own error handling.
#define ABSURD_BYTES ((size_t)1 << 38)

void sim_host_access(const char *address, size_t bytes, enum operation operation, site_t site)
{
    struct region *r = sim_region_at(address);
    const char *verb = operation == READ ? "reads" : "writes";
    if (!r || r->freed || !sim_host_may_touch(r)) {
        sim_totals.host_transfers++;
        if (sim_fault("bad-pointer", ERROR, site))
            sim_explain(r && r->freed
                            ? "Free a buffer only after its last use."
                            : "Only kernels can use device memory: copy it with cudaMemcpy, or "
                              "cudaMemcpyFromSymbol for a __device__ variable.",
                        "host code %s %s, which %s", verb,
                        r ? sim_place(r, address, bytes).text : "an address",
                        r && r->freed ? "has been freed" : "is device memory");
    } else if (!sim_holds(r, address, bytes)) {
        if (sim_fault("oob-global", ERROR, site))
            sim_explain("Check the size that was allocated: it is in bytes.",
                        "host code %s %s, but %s", verb, sim_place(r, address, bytes).text,
                        sim_extent(r, bytes).text);
    } else {
        const size_t offset = sim_offset(r, address);
        if (r->pending_count)
            sim_host_use(r, operation, span_at(offset, bytes), site);
        if (operation == WRITE) {
            widen(&r->host_wrote, offset, bytes);
            sim_mark_written(r, address, bytes);
        } else if (sim_logging) {
            sim_log_read(address, bytes);
        }
    }
}

static struct region *allocate(size_t bytes, enum sim_space space, const char *name, site_t site)
{
    struct region *r = bytes < ABSURD_BYTES ? sim_new_region(bytes, 0, space, name) : NULL;
    if (r || bytes >= ABSURD_BYTES)
        return r;
    if (sim_fault("limit", ERROR, site)) {
        if (bytes > sim_room_in(space))
            sim_explain(sim_sampling == EVERY_BLOCK && !sim_has_harness
                            ? "Use a smaller problem, or SIMFLAGS=--quick, which has 2 GiB, or set "
                              "SIM_MEMORY_MB higher."
                            : "Use a smaller problem, or set SIM_MEMORY_MB higher.",
                        "%s needs %zu bytes, and the simulator has %zu left of its %zu MiB of "
                        "%s memory",
                        name, bytes, sim_room_in(space), sim_memory_limit >> 20,
                        space == SIM_PINNED ? "pinned" : "device");
        else
            sim_explain("Use fewer and larger buffers.",
                        "the simulator has no room for %s among so many buffers", name);
    }
    sim_stop_at_limit();
    return NULL;
}

// From the text "(void **)&d_in, n * 4", the name "d_in".
static struct phrase buffer_name(const char *call)
{
    const char *end = call + strcspn(call, ","), *start = end;
    while (start > call && !strchr("&*", start[-1]))
        start--;
    struct phrase name = {{0}};
    for (size_t length = 0; start < end && length + 1 < sizeof name.text; start++)
        if (!isspace((unsigned char)*start) && !strchr("()>", *start))
            name.text[length++] = *start == '-' ? '.' : *start;
    return name;
}

int sim_malloc(void **pointer, size_t bytes, size_t element, enum sim_space space,
               cudaStream_t stream, const char *call)
{
    sim_refuse_capture(stream, "cudaMallocAsync", CALLER);
    if (sim_sticky_error() || sim_check_unsafe("allocates memory", false, CALLER))
        return (int)cudaPeekAtLastError();
    if (!pointer)
        return (int)sim_set_error(cudaErrorInvalidValue);
    if (sim_in_arena(pointer))
        sim_host_access((const char *)pointer, sizeof *pointer, WRITE, CALLER);
    struct region *r = bytes ? allocate(bytes, space, buffer_name(call).text, CALLER) : NULL;
    *pointer = r ? r->base : NULL;
    if (!r)
        return bytes ? (int)sim_set_error(cudaErrorMemoryAllocation) : cudaSuccess;
    r->element = element;
    sim_totals.host_transfers += sim_host_may_touch(r);
    return cudaSuccess;
}

static void initialise(const struct region *r)
{
    sim_write(r->base, r->initial, r->bytes);
    sim_log_transfer((struct work){COPY, r->base, r->initial, r->bytes, .site = 0});
}

void *sim_variable(const char *name, size_t bytes, size_t element, size_t columns,
                   enum sim_space space, const volatile void *initial)
{
    struct region *r = allocate(bytes, space, name, CALLER);
    if (!r)
        exit(2);
    r->element = element;
    r->columns = columns;
    r->is_variable = true;
    r->is_hidden = space != SIM_MANAGED;
    r->initial = (const char *)initial;
    initialise(r);
    sim_declaring = sim_thread != NULL;
    return r->base;
}

struct region *sim_find_symbol(const volatile void *symbol, site_t site)
{
    struct region *r = sim_region_at(symbol);
    if (r && r->is_variable)
        return r;
    if (sim_fault("bad-pointer", ERROR, site))
        sim_explain("Pass the variable itself, with no & and no quotes.",
                    "the symbol is not a __device__ or __constant__ variable");
    return NULL;
}

cudaError_t sim_symbol_address(void **address, const volatile void *symbol)
{
    struct region *r = sim_find_symbol(symbol, CALLER);
    if (!r)
        return sim_set_error(cudaErrorInvalidSymbol);
    r->is_hidden = false;
    *address = (void *)symbol;
    return cudaSuccess;
}

cudaError_t sim_device_pointer(void **device, void *pinned)
{
    const struct region *r = sim_region_at(pinned);
    if (!r || r->freed || !sim_host_may_touch(r))
        return sim_set_error(cudaErrorInvalidValue);
    *device = pinned;
    return cudaSuccess;
}

bool sim_is_hidden(const void *pointer, site_t site)
{
    const struct region *r = sim_region_at(pointer);
    if (!r || !r->is_hidden || !sim_holds(r, pointer, 1))
        return false;
    if (sim_fault("bad-pointer", ERROR, site))
        sim_explain("Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get a pointer from "
                    "cudaGetSymbolAddress.",
                    "host code takes the address of %s, which is not its address on the device",
                    r->name);
    return true;
}

static void report_bad_free(const struct region *r, site_t site)
{
    if (sim_fault("bad-pointer", ERROR, site))
        sim_explain(r && r->freed ? "Free each buffer once. If a destructor frees it, look for a "
                                    "copy of the object: a kernel's argument is one."
                                  : "cudaFree goes with cudaMalloc, cudaFreeHost with "
                                    "cudaMallocHost, and free with malloc.",
                    "%s %s", r ? r->name : "the pointer",
                    r && r->freed ? "has already been freed"
                                  : "is not one that this call can free");
}

static cudaError_t release(void *pointer, bool pinned, bool waits, site_t site)
{
    struct region *r = sim_region_at(pointer);
    // A thread may have to destroy its copy of a template's argument, which a GPU does not do.
    if (!pointer || sim_sticky_error() || sim_thread)
        return sim_sticky_error();
    if (sim_check_unsafe("frees memory", false, site))
        return cudaErrorStreamCaptureUnsupported;
    if (r && !r->freed && r->base == pointer && !r->is_variable &&
        (r->space == SIM_PINNED) == pinned) {
        sim_free_region(r);
        if (waits)
            sim_host_waits(NULL);
        return cudaSuccess;
    }
    report_bad_free(r, site);
    return sim_set_error(cudaErrorInvalidValue);
}

cudaError_t cudaFree(void *device)
{
    return release(device, false, true, CALLER);
}

cudaError_t cudaFreeAsync(void *device, cudaStream_t stream)
{
    struct region *r = sim_region_at(device);
    sim_refuse_capture(stream, "cudaFreeAsync", CALLER);
    sim_enqueue(stream, CALLER);
    if (r && !r->freed)
        sim_use(r, WRITE, span_at(0, r->bytes));
    return release(device, false, false, CALLER);
}

cudaError_t cudaFreeHost(void *pinned)
{
    return release(pinned, true, true, CALLER);
}

void sim_host_free(void *pointer)
{
    if (sim_in_arena(pointer))
        report_bad_free(sim_region_at(pointer), CALLER);
    else
        free(pointer);
}

// Variables stay, and get their first values again.
cudaError_t cudaDeviceReset(void)
{
    sim_clear_errors();
    for (size_t slot = 0; slot < SLOTS; slot++) {
        struct region *r = sim_owners[slot];
        if (!r || r->first_slot != slot || r->freed || r->space == SIM_SHARED)
            continue;
        if (r->is_variable)
            initialise(r);
        else
            sim_free_region(r);
    }
    return cudaDeviceSynchronize();
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    *available = sim_free_bytes();
    *total = sim_memory_limit;
    return sim_sticky_error();
}
