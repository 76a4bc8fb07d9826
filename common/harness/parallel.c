// Loops over large arrays on the host, shared among its cores.
#include "parallel.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 16, LEAST_PER_THREAD = 1 << 19 };

struct share {
    size_t first, end;
    loop_part *part;
    const void *context;
    pthread_t thread;
    bool has_thread;
};

static void *do_share(void *argument)
{
    const struct share *const share = argument;
    share->part(share->first, share->end, share->context);
    return NULL;
}

// The caller does the last share, and any other for which the system has no thread left.
void in_parallel(size_t trips, size_t elements, loop_part *part, const void *context)
{
    struct share shares[MOST_THREADS];
    size_t count = 1;
    while (count < MOST_THREADS && count < elements / LEAST_PER_THREAD &&
           count < (size_t)sysconf(_SC_NPROCESSORS_ONLN))
        count++;
    for (size_t i = 0; i < count; i++) {
        struct share *const share = &shares[i];
        *share =
            (struct share){trips * i / count, trips * (i + 1) / count, part, .context = context};
        share->has_thread =
            i + 1 < count && pthread_create(&share->thread, NULL, do_share, share) == 0;
        if (!share->has_thread)
            do_share(share);
    }
    for (size_t i = 0; i < count; i++)
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
}

static void rows_part(size_t first, size_t end, const void *context)
{
    const struct sample_work *const work = context;
    for (size_t row = first; row < end; row++)
        work->on_row(work, row);
}

void for_each_row(size_t rows, size_t cols, struct sample_work work)
{
    in_parallel(rows, rows * cols, rows_part, &work);
}

struct copy {
    char *to;
    const char *from;
};

static void copy_part(size_t first, size_t end, const void *context)
{
    const struct copy *const copy = context;
    memcpy(copy->to + first, copy->from + first, end - first);
}

void copy_in_parallel(void *to, const void *from, size_t bytes)
{
    in_parallel(bytes, bytes / sizeof(float), copy_part, &(struct copy){to, from});
}
