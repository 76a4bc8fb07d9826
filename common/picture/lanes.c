// The view `lanes`: what the block does, in order, and which of its threads take part.
#include "panel.h"

#include <string.h>

// A row shows the stages from `first` to `last`, which do the same with the same threads.
struct row {
    const struct stage *first, *last;
};

static bool shows_only_levels(const struct panel *panel)
{
    return option_is(&panel->options, "only", "levels");
}

static struct row row_from(const struct panel *panel, const struct stage *first)
{
    const struct stage *const end = panel->trace.stages + panel->trace.count;
    const struct stage *last = first;
    while (!is_wait(first) && !shows_only_levels(panel) && last + 1 < end &&
           last[1].space == first->space && same_threads(first, last + 1))
        last++;
    return (struct row){first, last};
}

// In alphabetical order, because compilers differ in which array they read first.
static struct words arrays_of(struct row row)
{
    struct words names = {{0}};
    for (const char *previous = "";;) {
        const char *next = NULL;
        for (const struct stage *stage = row.first; stage <= row.last; stage++)
            if (strcmp(stage->array.s, previous) > 0 &&
                (next == NULL || strcmp(stage->array.s, next) < 0))
                next = stage->array.s;
        if (next == NULL)
            return names;
        names = words("%s%s%s", names.s, *previous == '\0' ? "" : " and ", next);
        previous = next;
    }
}

static struct words description(const struct panel *panel, struct row row)
{
    const struct stage *const stage = row.first;
    const enum operation operation = stage->operation;
    if (is_wait(stage))
        return words("%s", operation == GRIDSYNC  ? "The whole grid waits"
                           : operation == BARRIER ? "__syncthreads()"
                                                  : "__syncwarp()");
    const struct words threads = counted(stage->active_threads, "thread");
    const struct words times =
        counted((size_t)(row.last - row.first) + 1, operation_names[operation]);
    if (stage->space == NO_SPACE)
        return words("%s: %s", threads.s, times.s);
    if (shows_only_levels(panel))
        return words("%s at work, in %s", threads.s, counted(stage->active_warps, "warp").s);
    const char *const preposition = operation == READ ? "of" : operation == WRITE ? "to" : "on";
    return words("%s: %s %s %s (%s)", threads.s, times.s, preposition, arrays_of(row).s,
                 space_names[stage->space]);
}

static void draw_threads(struct canvas *canvas, const struct stage *stage, unsigned warps)
{
    const double gaps = 8, cell = (RIGHT - MARGIN - gaps) / (warps * WARP);
    for (unsigned t = 0; t < warps * WARP; t++) {
        const unsigned warp = t / WARP;
        const double x = MARGIN + t * cell + gaps * warp / warps;
        if (stage->threads[t].is_active)
            box(canvas, colour(warp), x, canvas->y + 1, cell, 14);
        else
            box(canvas, stage->has_warp[warp] ? "waste" : "idle", x, canvas->y + 11, cell, 4);
    }
    canvas->y += 21;
}

static void draw_row(struct panel *panel, struct row row, unsigned warps)
{
    struct canvas *const canvas = &panel->canvas;
    const struct stage *const stage = row.first;
    const struct words label = words("%s%s", at_line(panel, stage).s, description(panel, row).s);
    begin_step(canvas, words("%s.", label.s).s);
    if (is_wait(stage)) {
        canvas->y += LINE + 2;
        text(canvas, "faint", MARGIN, canvas->y - 5, label.s);
        segment(canvas, operation_names[stage->operation], stage->operation == GRIDSYNC ? 3 : 1,
                MARGIN + 8 + (double)strlen(label.s) * LETTER, canvas->y - 9, RIGHT, canvas->y - 9);
    } else {
        paragraph(canvas, "", MARGIN, label.s);
        draw_threads(canvas, stage, warps);
    }
    end_step(canvas);
}

static bool is_wanted(const struct panel *panel, const struct stage *stage)
{
    if (shows_only_levels(panel))
        return is_store(stage) && stage->space == SHARED;
    return !option_is(&panel->options, "only", "global") || stage->space != SHARED;
}

bool draw_lanes(struct panel *panel)
{
    const struct trace *const trace = &panel->trace;
    const unsigned warps = (trace->threads + WARP - 1) / WARP;
    panel->canvas.y += 2;
    for (const struct stage *stage = trace->stages; stage < trace->stages + trace->count;) {
        const struct row row = row_from(panel, stage);
        if (is_wanted(panel, stage) && is_shown(panel))
            draw_row(panel, row, warps);
        stage = row.last + 1;
    }
    key_warps(&panel->canvas, warps);
    key_box(&panel->canvas, "waste", "idle in a working warp");
    key_box(&panel->canvas, "idle", "whole warp idle");
    return true;
}
