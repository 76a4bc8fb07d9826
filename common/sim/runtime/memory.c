// Hands out device memory from the arena.
#include "runtime.h"

#include <sys/mman.h>

enum { LEAST_GAP = 8 << 20, WIDEST_CELL_SHIFT = 4, LARGE_BUFFER = 8 << 20 };

char *sim_arena;
size_t sim_arena_bytes, sim_memory_limit;
struct region *sim_owners[SLOTS];

static struct region regions[SLOTS];      // each at the index of its first slot
static size_t next_slot, bytes_in_use[2]; // on the device, and pinned on the host
static uint64_t last_id;

static void *need(void *memory)
{
    if (!memory)
        sim_give_up(
            "this machine has too little memory, or `ulimit -v` is set. Use a smaller problem.");
    return memory;
}

void *sim_reserve(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    need(memory == MAP_FAILED ? NULL : memory);
    madvise(memory, bytes, MADV_NOHUGEPAGE); // or touching one byte could cost 2 MiB
    madvise(memory, bytes, MADV_DONTDUMP);
    return memory;
}

void *sim_zeroed(size_t count, size_t size)
{
    return need(calloc(count + 1, size));
}

void *sim_copy_of(const void *data, size_t bytes)
{
    return memcpy(sim_zeroed(bytes, 1), data, bytes);
}

void *sim_grow(void *array, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return array;
    *capacity = 2 * count;
    return need(realloc(array, *capacity * size));
}

// Goes round the arena, so that a freed region can be named for as long as possible.
static bool find_slots(size_t count, size_t *first)
{
    size_t run = 0;
    for (size_t tried = 0; tried < SLOTS + count; tried++, next_slot++) {
        if (next_slot == SLOTS)
            next_slot = run = 0;
        const struct region *r = sim_region_at(sim_arena + (next_slot << SLOT_SHIFT));
        run = r && !r->freed ? 0 : run + 1;
        if (run == count) {
            *first = ++next_slot - count;
            return true;
        }
    }
    return false;
}

// New memory reads as NaN. The host can write managed and pinned memory unseen, as with fread, so
// there the NaN is one that real data is unlikely to hold.
static uint32_t poison(const struct region *r)
{
    return sim_host_may_touch(r) ? RARE_NAN : UINT32_MAX;
}

bool sim_is_unwritten(const struct region *r, size_t offset)
{
    if (sim_is_written(r, offset, 1))
        return false;
    for (size_t i = offset / 4 * 4; i < offset / 4 * 4 + 4 && i < r->bytes; i++)
        if (!sim_is_written(r, i, 1) && r->base[i] != (char)(poison(r) >> i % 4 * 8))
            return false;
    return true;
}

void sim_mark_written(struct region *r, const char *address, size_t bytes)
{
    r->hash = 0;
    if (bytes == r->bytes) {
        free(r->shadow->written);
        r->shadow->written = NULL;
    } else if (r->shadow->written) {
        set_bits(r->shadow->written, sim_offset(r, address), bytes);
    }
}

void sim_copy_written(struct region *target, size_t to, const struct region *source, size_t from,
                      size_t bytes)
{
    if (sim_is_written(source, from, bytes)) {
        sim_mark_written(target, target->base + to, bytes);
        return;
    }
    target->hash = 0;
    if (!target->shadow->written)
        set_bits(target->shadow->written = sim_zeroed(map_bytes(target->bytes), 1), 0,
                 target->bytes);
    for (size_t done = 0; done < bytes; done += BITS_AT_ONCE) {
        const size_t count = bytes - done < BITS_AT_ONCE ? bytes - done : BITS_AT_ONCE;
        put_bits(target->shadow->written, to + done, count,
                 get_bits(source->shadow->written, from + done, count));
    }
}

static void fill_with_poison(const struct region *r)
{
    if (r->bytes >= LARGE_BUFFER) // all of it is about to be touched, and large pages are quicker
        madvise(r->base - (uintptr_t)r->base % (2 << 20), r->bytes, MADV_HUGEPAGE);
    const uint32_t word = poison(r);
    memset(r->base, 0xff, r->bytes);
    for (size_t i = 0; word != UINT32_MAX && i < r->bytes; i += sizeof word)
        memcpy(r->base + i, &word, sizeof word); // a gap follows, which may take the last bytes
}

struct region *sim_new_region(size_t bytes, size_t offset, enum sim_space space, const char *name)
{
    if (!sim_arena) {
        sim_arena = sim_reserve((size_t)SLOTS << SLOT_SHIFT);
        sim_arena_bytes = (size_t)SLOTS << SLOT_SHIFT;
    }
    const bool shared = space == SIM_SHARED;
    const size_t gap = LEAST_GAP + bytes / 256 * 256;
    const size_t slots = ((2 * gap + offset + bytes) >> SLOT_SHIFT) + 1;
    size_t first;
    if ((!shared && bytes > sim_room_in(space)) || !find_slots(slots, &first))
        return NULL;
    struct region *r = &regions[first];
    *r = (struct region){.base = sim_arena + (first << SLOT_SHIFT) + gap + offset,
                         .bytes = bytes,
                         .capacity = bytes,
                         .space = space,
                         .id = ++last_id,
                         .first_slot = first,
                         .slots = slots};
    snprintf(r->name, sizeof r->name, "%s", name);
    for (size_t slot = first; slot < first + slots; slot++)
        sim_owners[slot] = r;
    r->shadow = r->copies = sim_zeroed(shared ? RESIDENT_BLOCKS : 1, sizeof *r->copies);
    if (shared)
        return r;
    bytes_in_use[space == SIM_PINNED] += bytes;
    *r->shadow =
        (struct shadow){.written = sim_zeroed(map_bytes(bytes), 1), .shift = WIDEST_CELL_SHIFT};
    r->fresh = sim_zeroed(map_bytes(bytes), 1);
    fill_with_poison(r);
    sim_hash_credit += 4 * bytes;
    sim_log_transfer((struct work){FILL, r->base, .bytes = bytes, .value = 0xff});
    if (sim_host_may_touch(r))
        widen(&r->host_wrote, 0, bytes); // perhaps unseen
    return r;
}

void sim_free_planes(struct shadow *shadow)
{
    for (int plane = 0; plane < PLANES; plane++) {
        free(shadow->planes[plane]);
        shadow->planes[plane] = NULL;
        shadow->latest[plane] = 0;
    }
}

void sim_free_region(struct region *r)
{
    bytes_in_use[r->space == SIM_PINNED] -= r->bytes;
    r->freed = true;
    if (sim_logging)
        return; // the replays will need it
    sim_free_planes(r->shadow);
    free(r->shadow->written);
    free(r->shadow->history);
    free(r->shadow);
    free(r->fresh);
    free(r->pending);
    char *start = sim_arena + (r->first_slot << SLOT_SHIFT);
    madvise(start, r->slots << SLOT_SHIFT, MADV_DONTNEED);
    if (r->bytes >= LARGE_BUFFER)
        madvise(start, r->slots << SLOT_SHIFT, MADV_NOHUGEPAGE);
}

size_t sim_room_in(enum sim_space space)
{
    return sim_memory_limit - bytes_in_use[space == SIM_PINNED];
}

size_t sim_free_bytes(void)
{
    return sim_room_in(SIM_GLOBAL);
}

void *sim_alloc(size_t bytes, size_t offset, size_t element, const char *name)
{
    struct region *r = sim_new_region(bytes, offset, SIM_GLOBAL, name);
    if (r)
        r->element = element;
    return r ? r->base : NULL;
}

void sim_free(void *device)
{
    struct region *r = sim_region_at(device);
    if (r && !r->freed)
        sim_free_region(r);
}

void sim_write(void *device, const void *host, size_t bytes)
{
    if (bytes) {
        memcpy(device, host, bytes);
        sim_mark_written(sim_region_at(device), device, bytes);
    }
}
