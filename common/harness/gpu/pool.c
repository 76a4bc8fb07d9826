// Copies of one input: enough that each has left the L2 cache before it is used again.
#include "timing.h"

enum { TIMES_L2 = 8, ALIGNMENT = 256 };

static size_t misalignment(const struct buffer *buffer)
{
    return (uintptr_t)buffer->data % ALIGNMENT;
}

static size_t padded(const struct buffer *buffer)
{
    return (misalignment(buffer) + buffer->bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

struct pool pool_make(const struct input *input, bool warm)
{
    const struct buffer *const a = &input->a, *const b = &input->b;
    struct pool pool = {input, warm, .b_start = padded(a), .stride = padded(a) + padded(b)};
    const size_t wanted = TIMES_L2 * device.l2_bytes;
    if (warm || pool.stride == 0 || pool.stride >= wanted)
        return pool;

    pool.copies = (wanted + pool.stride - 1) / pool.stride;
    pool.memory = device_alloc(pool.copies * pool.stride, 0, 1, "pool");
    device_copy(pool.memory + misalignment(a), a->data, a->bytes);
    device_copy(pool.memory + pool.b_start + misalignment(b), b->data, b->bytes);
    for (size_t done = 1; done < pool.copies; done *= 2) {
        const size_t more = done < pool.copies - done ? done : pool.copies - done;
        device_copy(pool.memory + done * pool.stride, pool.memory, more * pool.stride);
    }
    // The copying leaves the cache full of lines to write back, which a timed run would pay for.
    read_bytes(pool.memory, pool.copies * pool.stride, NULL, 0);
    return pool;
}

void pool_next(struct pool *pool, struct job *job)
{
    job->a = pool->input->a.data;
    job->b = pool->input->b.data;
    if (pool->memory != NULL) {
        const char *const copy = pool->memory + pool->turn++ % pool->copies * pool->stride;
        job->a = copy + misalignment(&pool->input->a);
        job->b = copy + pool->b_start + misalignment(&pool->input->b);
    }
}
