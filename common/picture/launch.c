// The views `grid` and `sms`: how the threads of a launch are grouped, and where its blocks run.
// Both take n= and block=, and draw one thread per element.
#include "panel.h"

enum { MOST_BLOCKS = 12, MOST_WARPS = 8 };

struct launch {
    unsigned n, block, blocks;
};

// The part of the page that one member of a row of equal members takes.
struct span {
    double x, width;
};

static struct launch launch_of(const struct options *options)
{
    struct launch launch = {.n = (unsigned)option_number(options, "n", 1000, 1),
                            .block = (unsigned)option_number(options, "block", 256, 1)};
    launch.blocks = (launch.n + launch.block - 1) / launch.block;
    if (launch.blocks > MOST_BLOCKS || launch.block % WARP != 0 || launch.block > MOST_WARPS * WARP)
        die("there is room for %d blocks, of up to %d whole warps", MOST_BLOCKS, MOST_WARPS);
    return launch;
}

static struct span member(unsigned index, unsigned count)
{
    const double width = (RIGHT - MARGIN) / count;
    return (struct span){MARGIN + index * width, width};
}

// A box with its name, and under that the numbers that it covers.
static void draw_group(struct canvas *canvas, struct span span, bool is_chosen, const char *name,
                       const char *range)
{
    const double middle = span.x + span.width / 2;
    box(canvas, is_chosen ? "c0" : "idle", span.x, canvas->y, span.width, 36);
    text(canvas, is_chosen ? "on mid" : "small mid", middle, canvas->y + 15, name);
    text(canvas, is_chosen ? "on mid" : "small mid faint", middle, canvas->y + 30, range);
}

// Two lines that widen from the chosen member to the whole of the next row.
static void draw_zoom(struct canvas *canvas, struct span from)
{
    const double height = 22;
    segment(canvas, "c0", 1, from.x, canvas->y, MARGIN, canvas->y + height);
    segment(canvas, "c0", 1, from.x + from.width - 1.5, canvas->y, RIGHT, canvas->y + height);
    canvas->y += height;
}

static void begin_row(struct canvas *canvas, const char *heading)
{
    begin_step(canvas, heading);
    paragraph(canvas, "", MARGIN, heading);
    canvas->y += 3;
}

static void draw_blocks(struct canvas *canvas, struct launch launch, unsigned chosen)
{
    begin_row(canvas, words("The grid has %s.", counted(launch.blocks, "block").s).s);
    for (unsigned b = 0; b < launch.blocks; b++)
        draw_group(canvas, member(b, launch.blocks), b == chosen, words("block %u", b).s,
                   words("i = %u to %u", b * launch.block, (b + 1) * launch.block - 1).s);
    canvas->y += 36;
    end_step(canvas);
}

static void draw_warps(struct canvas *canvas, struct launch launch, unsigned block, unsigned chosen)
{
    const unsigned warps = launch.block / WARP;
    draw_zoom(canvas, member(block, launch.blocks));
    begin_row(
        canvas,
        words("Block %u has %u threads, in %s.", block, launch.block, counted(warps, "warp").s).s);
    for (unsigned w = 0; w < warps; w++)
        draw_group(canvas, member(w, warps), w == chosen, words("warp %u", w).s,
                   words("%u-%u", w * WARP, (w + 1) * WARP - 1).s);
    canvas->y += 36;
    end_step(canvas);
}

static void draw_one_warp(struct canvas *canvas, struct launch launch, unsigned thread)
{
    const unsigned warp = thread / WARP, first = warp * WARP;
    draw_zoom(canvas, member(warp, launch.block / WARP));
    begin_row(canvas,
              words("Warp %u is threads %u to %u of the block.", warp, first, first + WARP - 1).s);
    for (unsigned lane = 0; lane < WARP; lane++) {
        const struct span span = member(lane, WARP);
        box(canvas, first + lane == thread ? "c1" : "c0", span.x, canvas->y, span.width, 20);
        if (lane == 0 || lane == WARP - 1 || first + lane == thread)
            text(canvas, "small mid", span.x + span.width / 2, canvas->y + 34,
                 words("%u", first + lane).s);
    }
    canvas->y += 38;
    end_step(canvas);
}

// Option thread= is the index in the grid of the thread to pick out.
bool draw_grid(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    const struct launch launch = launch_of(&panel->options);
    const unsigned i = (unsigned)option_number(&panel->options, "thread", 0, 0);
    const unsigned block = i / launch.block, thread = i % launch.block;
    if (block >= launch.blocks)
        die("the grid has no thread %u", i);
    draw_blocks(canvas, launch, block);
    draw_warps(canvas, launch, block, thread / WARP);
    draw_one_warp(canvas, launch, thread);

    const struct words sum = words("Thread %u of block %u has i = %u × %u + %u = %u.", thread,
                                   block, block, launch.block, thread, i);
    begin_step(canvas, sum.s);
    box(canvas, "c1", MARGIN + 2, canvas->y + 3, 14, 12);
    paragraph(canvas, "", MARGIN + 20, sum.s);
    end_step(canvas);
    return true;
}

static void draw_block(struct canvas *canvas, const char *class, struct span span, double top,
                       unsigned number)
{
    box(canvas, class, span.x, top, span.width, 22);
    text(canvas, "on mid", span.x + span.width / 2, top + 15, words("block %u", number).s);
}

// Option sms= is how many SMs the GPU has, and room= how many blocks each of them holds.
bool draw_sms(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    const struct launch launch = launch_of(&panel->options);
    const unsigned sms = (unsigned)option_number(&panel->options, "sms", 3, 1);
    const unsigned room = (unsigned)option_number(&panel->options, "room", 2, 1);
    if (sms > 6 || room > 4)
        die("there is room for 6 SMs, of up to 4 blocks");
    const double height = 28 + 26 * room;

    canvas->y += 4;
    for (unsigned sm = 0; sm < sms; sm++) {
        const struct span span = member(sm, sms);
        box(canvas, "idle", span.x, canvas->y, span.width - 4, height);
        text(canvas, "mid", span.x + span.width / 2, canvas->y + 18, words("SM %u", sm).s);
    }
    flush(canvas);
    for (unsigned b = 0; b < launch.blocks && b < sms * room; b++) {
        const struct span span = member(b % sms, sms);
        const unsigned place = b / sms;
        draw_block(canvas, "c0", (struct span){span.x + 10, span.width - 24},
                   canvas->y + 26 + 26 * place, b);
    }
    canvas->y += height + 4;
    if (launch.blocks <= sms * room)
        return true;

    const unsigned waiting = launch.blocks - sms * room;
    paragraph(canvas, "", MARGIN, "These wait until an SM has room for them:");
    for (unsigned k = 0; k < waiting; k++)
        draw_block(canvas, "c1", member(k, waiting < 6 ? 6 : waiting), canvas->y + 3,
                   sms * room + k);
    canvas->y += 25;
    return true;
}
