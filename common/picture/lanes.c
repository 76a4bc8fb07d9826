// The view `lanes`: what the block does, in order, and which of its threads take part. A row shows
// the stages from `first` to `last`, which do the same with the same threads.
#include "picture.h"

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Sorted, because compilers differ in which array they read first.
static const char *arrays_of(const struct stage *first, const struct stage *last)
{
    struct list names = {NULL, 0};
    for (const struct stage *stage = first; stage <= last; stage++)
        append_once(&names, stage->array);
    qsort(names.items, names.count, sizeof *names.items, alphabetically);
    const char *all = names.items[0];
    for (size_t i = 1; i < names.count; i++)
        all = words("%s and %s", all, names.items[i]);
    return all;
}

static const char *description(const struct stage *first, const struct stage *last)
{
    const char *const operation = first->operation;
    const char *const threads = counted(first->active_threads, "thread");
    const char *const times = counted((size_t)(last - first) + 1, operation);
    if (first->is_wait)
        return same(operation, "gridsync")  ? "The whole grid waits"
               : same(operation, "barrier") ? "__syncthreads()"
                                            : "__syncwarp()";
    if (same(first->space, "-"))
        return words("%s: %s", threads, times);
    if (same(option("only"), "levels"))
        return words("%s at work, in %s", threads, counted(first->active_warps, "warp"));
    const char *const where = same(operation, "read")    ? "of"
                              : same(operation, "write") ? "to"
                                                         : "on";
    return words("%s: %s %s %s (%s)", threads, times, where, arrays_of(first, last), first->space);
}

static void draw_row(const struct stage *stage, const char *label, unsigned warps)
{
    if (stage->is_wait) {
        canvas.y += LINE + 2;
        text("faint", MARGIN, canvas.y - 5, label);
        segment(stage->operation, same(stage->operation, "gridsync") ? 3 : 1,
                MARGIN + 8 + (double)strlen(label) * LETTER, canvas.y - 9, RIGHT, canvas.y - 9);
        return;
    }
    paragraph("", MARGIN, label);
    const double gaps = 8, cell = (RIGHT - MARGIN - gaps) / (warps * WARP);
    for (unsigned t = 0; t < warps * WARP; t++) {
        const unsigned warp = t / WARP;
        const double x = MARGIN + t * cell + gaps * warp / warps;
        if (stage->threads[t].is_active)
            box(colour(warp), x, canvas.y + 1, cell, 14);
        else
            box(stage->has_warp[warp] ? "waste" : "idle", x, canvas.y + 11, cell, 4);
    }
    canvas.y += 21;
}

const char *draw_lanes(void)
{
    const unsigned warps = (trace.threads + WARP - 1) / WARP;
    const bool only_levels = same(option("only"), "levels");
    canvas.y += 2;
    for (const struct stage *first = trace.stages, *last; first < trace.end; first = last + 1) {
        last = first;
        while (!first->is_wait && !only_levels && last + 1 < trace.end &&
               same(last[1].space, first->space) && same_threads(first, last + 1))
            last++;
        const bool is_wanted = only_levels ? first->is_store && first->is_shared
                                           : !same(option("only"), "global") || !first->is_shared;
        if (!is_wanted || !is_shown())
            continue;
        const char *const label = words("%s%s", at_line(first), description(first, last));
        begin_step(words("%s.", label));
        draw_row(first, label, warps);
        end_step();
    }
    key_warps(warps);
    key_box("waste", "idle in a working warp");
    key_box("idle", "whole warp idle");
    return NULL;
}
