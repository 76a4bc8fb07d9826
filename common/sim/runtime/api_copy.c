// CUDA's calls that copy and set memory.
#include "explain.h"
#include "repeats.h"
#include "report.h"
#include "schedule.h"
#include "streams.h"

enum side { HOST, DEVICE, EITHER };

// Checks one end of a copy or a fill.
static bool is_usable(const char *pointer, size_t bytes, enum side side, const char *role,
                      site_t site)
{
    const struct region *r = sim_region_at(pointer);
    const char *wrong = !pointer               ? "a null pointer"
                        : r && r->freed        ? "a buffer that has been freed"
                        : !r && side == DEVICE ? "not device memory"
                        : r && side == HOST && !sim_host_may_touch(r)
                            ? "device memory, where host memory is expected"
                            : NULL;
    if (wrong) {
        if (sim_fault(BAD_POINTER, ERROR, site))
            sim_explain("Check the pointers and the direction: the destination comes first.",
                        "the %s is %s", role, wrong);
        return false;
    }
    if (r && !sim_holds(r, pointer, bytes)) {
        if (sim_fault(OOB_GLOBAL, ERROR, site))
            sim_explain("Sizes are in bytes: compare this one with the one that was allocated.",
                        "the %s is %zu bytes from byte %td of %s, which has %zu", role, bytes,
                        pointer - r->base, r->name, r->bytes);
        return false;
    }
    return true;
}

// How the program asked for a copy or a fill.
struct order {
    site_t site;
    cudaStream_t stream;
    bool waits; // it is not one of the Async calls
};

static void use(struct region *r, enum operation operation, const char *start, size_t bytes)
{
    if (r)
        sim_use(r, operation,
                (struct span){(size_t)(start - r->base), (size_t)(start - r->base) + bytes, bytes});
}

static void count_work(size_t bytes)
{
    sim_totals.work += LAUNCH_COST + bytes / BYTES_PER_COST;
    sim_allow_hashing(2 * bytes);
}

// Only a whole element counts, so that the padding of a struct does not.
static void check_all_written(const struct region *r, const char *from, size_t bytes, site_t site)
{
    const size_t offset = (size_t)(from - r->base);
    const size_t size = r->element ? r->element : 4, least = r->element || bytes < 8 ? 1 : 2;
    if (sim_is_written(r, offset, bytes) || sim_totals.errors)
        return;
    size_t first = 0, last = 0, count = 0, run = 0, longest = 0;
    for (size_t at = (offset + size - 1) / size * size; at + size <= offset + bytes; at += size) {
        bool blank = true;
        for (size_t i = 0; i < size && blank; i++)
            blank = !sim_is_written(r, at + i, 1);
        run = blank ? run + 1 : 0;
        longest = run > longest ? run : longest;
        first = blank && !count ? at : first;
        last = blank ? at : last;
        count += blank;
    }
    const bool at_end = count && last + 2 * size > offset + bytes && count == 1;
    if ((longest < least && !at_end) || !sim_fault(UNINIT_GLOBAL, WARNING, site))
        return;
    const char *cure = "The host gets garbage there. Check that the grid covers every result. If "
                       "these elements are not results, leave them out of the copy.";
    if (count == 1)
        sim_explain(cure, "this copies %s[%zu], which nothing has written", r->name, first / size);
    else
        sim_explain(cure,
                    "this copies %zu elements that nothing has written, from %s[%zu] to %s[%zu]",
                    count, r->name, first / size, r->name, last / size);
}

static cudaError_t copy(char *to, const char *from, size_t bytes, enum cudaMemcpyKind kind,
                        struct order order)
{
    static const enum side sides[][2] = {
        {HOST, HOST}, {HOST, DEVICE}, {DEVICE, HOST}, {DEVICE, DEVICE}, {EITHER, EITHER}};
    if (!bytes || sim_sticky_error())
        return sim_sticky_error();
    if (kind > cudaMemcpyDefault)
        return sim_set_error(cudaErrorInvalidMemcpyDirection);
    if (!is_usable(to, bytes, sides[kind][1], "destination", order.site) ||
        !is_usable(from, bytes, sides[kind][0], "source", order.site))
        return sim_set_error(cudaErrorInvalidValue);
    struct region *target = sim_region_at(to), *source = sim_region_at(from);
    const bool within_device =
        target && source && !sim_host_may_touch(target) && !sim_host_may_touch(source);
    sim_totals.host_transfers += !within_device && source;
    sim_enqueue(order.stream, order.site, false);
    use(source, READ, from, bytes);
    use(target, WRITE, to, bytes);
    // Even an Async copy to pageable memory is over when it returns. One within the device never
    // is.
    if (!target || (order.waits && !within_device))
        sim_host_waits_for(order.stream);
    if (source && !within_device && !sim_host_may_touch(source))
        check_all_written(source, from, bytes, order.site);
    sim_log_copy(to, from, bytes, order.site);
    count_work(bytes);
    memmove(to, from, bytes);
    if (within_device)
        sim_copy_written(target, (size_t)(to - target->base), source, (size_t)(from - source->base),
                         bytes);
    else if (target)
        sim_mark_written(target, to, bytes);
    return cudaSuccess;
}

cudaError_t sim_copy_symbol(const volatile void *symbol, void *to, const void *from, size_t bytes,
                            enum cudaMemcpyKind kind, cudaStream_t stream, bool waits)
{
    const struct region *r = sim_find_symbol(symbol, CALLER);
    if (!r)
        return sim_set_error(cudaErrorInvalidSymbol);
    const cudaError_t error = copy(to, from, bytes, kind, (struct order){CALLER, stream, waits});
    const enum cudaMemcpyKind backwards =
        sim_region_at(to) == r ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    return error == cudaErrorInvalidValue && kind == backwards
               ? sim_set_error(cudaErrorInvalidMemcpyDirection)
               : error;
}

static cudaError_t copy_rows(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind,
                             struct order order)
{
    if (width > to_pitch || width > from_pitch)
        return sim_set_error(cudaErrorInvalidPitchValue);
    if (sim_is_hidden(to, order.site) || sim_is_hidden(from, order.site))
        return sim_set_error(cudaErrorInvalidValue);
    cudaError_t error = sim_sticky_error();
    for (size_t row = 0; row < height && !error; row++)
        error = copy(to + row * to_pitch, from + row * from_pitch, width, kind, order);
    return error;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return copy_rows(to, bytes, from, bytes, bytes, 1, kind, (struct order){CALLER, NULL, true});
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return copy_rows(to, bytes, from, bytes, bytes, 1, kind, (struct order){CALLER, stream, false});
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return copy_rows(to, to_pitch, from, from_pitch, width, height, kind,
                     (struct order){CALLER, NULL, true});
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return copy_rows(to, to_pitch, from, from_pitch, width, height, kind,
                     (struct order){CALLER, stream, false});
}

static cudaError_t fill(void *device, int value, size_t bytes, struct order order)
{
    if (!bytes || sim_sticky_error())
        return sim_sticky_error();
    if (sim_is_hidden(device, order.site) ||
        !is_usable(device, bytes, DEVICE, "destination", order.site))
        return sim_set_error(cudaErrorInvalidValue);
    struct region *r = sim_region_at(device);
    sim_enqueue(order.stream, order.site, false);
    use(r, WRITE, device, bytes);
    if (order.waits && sim_host_may_touch(r)) // cudaMemset returns at once for other memory
        sim_host_waits_for(order.stream);
    sim_log_fill(device, value, bytes);
    count_work(bytes);
    memset(device, value, bytes);
    sim_mark_written(r, device, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *device, int value, size_t bytes)
{
    return fill(device, value, bytes, (struct order){CALLER, NULL, true});
}

cudaError_t cudaMemsetAsync(void *device, int value, size_t bytes, cudaStream_t stream)
{
    return fill(device, value, bytes, (struct order){CALLER, stream, false});
}

cudaError_t cudaMemset2D(void *device, size_t pitch, int value, size_t width, size_t height)
{
    cudaError_t error = width > pitch ? sim_set_error(cudaErrorInvalidValue) : cudaSuccess;
    for (size_t row = 0; row < height && !error; row++)
        error =
            fill((char *)device + row * pitch, value, width, (struct order){CALLER, NULL, true});
    return error;
}
