// Device memory between two guard zones, which show a write past either end.
#include "device.h"
#include "parallel.h"

#include <sys/mman.h>
#include <unistd.h>

// A multiple of 256, to keep the alignment, and as far as a block of float4s can overshoot.
static const size_t GUARD = 16384;

// From this size on we ask for huge pages, or page faults would take much of a check's time.
static const size_t HUGE_BYTES = 1 << 25;

static void zero_part(size_t first, size_t end, const void *context)
{
    char *const *const memory = context;
    memset(*memory + first, 0, end - first);
}

void *host_alloc(size_t bytes)
{
    char *const memory = malloc(bytes + 1);
    if (memory == NULL)
        errx(CANNOT_RUN, "the host has no %zu bytes of memory left; choose a smaller size", bytes);
    if (bytes >= HUGE_BYTES)
        madvise(memory - (uintptr_t)memory % (size_t)getpagesize(), bytes, MADV_HUGEPAGE);
    in_parallel(bytes + 1, bytes / sizeof(float), zero_part, &memory);
    return memory;
}

void *fetch(const void *memory, size_t bytes)
{
    void *const host = host_alloc(bytes);
    device_read(host, memory, bytes);
    return host;
}

struct buffer buffer_alloc(size_t bytes, size_t offset, size_t element, const char *name)
{
    const size_t guard = device.watches_memory ? 0 : GUARD;
    char *const start = device_alloc(bytes + 2 * guard, offset, element, name);
    return (struct buffer){start + guard, bytes, guard};
}

void buffer_free(const struct buffer *buffer)
{
    device_free(buffer->data - buffer->guard);
}

void poison_guards(const struct buffer *buffer, int poison)
{
    if (buffer->guard == 0)
        return;
    device_fill(buffer->data - buffer->guard, poison, buffer->guard);
    device_fill(buffer->data + buffer->bytes, poison, buffer->guard);
}

void poison_whole(const struct buffer *buffer, int poison)
{
    if (buffer->guard != 0)
        device_fill(buffer->data - buffer->guard, poison, buffer->bytes + 2 * buffer->guard);
}

bool is_full_of(const char *memory, int byte, size_t bytes)
{
    unsigned char *const host = fetch(memory, bytes);
    const bool is = bytes == 0 || (host[0] == byte && memcmp(host, host + 1, bytes - 1) == 0);
    free(host);
    return is;
}

bool guards_hold(const struct buffer *buffer, int poison)
{
    return is_full_of(buffer->data - buffer->guard, poison, buffer->guard) &&
           is_full_of(buffer->data + buffer->bytes, poison, buffer->guard);
}
