// The view `banks`. For each statement that uses shared memory, it piles the words of the worst
// request on their banks. The tallest pile is the number of passes that the request takes.
#include "panel.h"

enum { BANKS = 32, WORD_BYTES = 4 };
static const double LEFT = 104;

struct request {
    const struct stage *stage;
    size_t warp;
    unsigned piles[BANKS];
    unsigned passes;
};

static bool is_among(long word, const long *seen, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (seen[i] == word)
            return true;
    return false;
}

// Lanes that want the same word share it. With 8 or 16 bytes per lane, one pass serves a half or a
// quarter of the warp, and the first such part is the one that is drawn.
static struct request pile_up(const struct stage *stage, size_t warp)
{
    struct request request = {.stage = stage, .warp = warp};
    const size_t words_per_lane =
        stage->lane_bytes > WORD_BYTES ? (size_t)stage->lane_bytes / WORD_BYTES : 1;
    long seen[WARP];
    size_t seen_count = 0;
    for (size_t i = 0; i < WARP; i++) {
        const struct access *const lane = &stage->threads[warp * WARP + i / words_per_lane];
        const long word =
            lane->index * stage->element_bytes / WORD_BYTES + (long)(i % words_per_lane);
        if (!lane->is_active || is_among(word, seen, seen_count))
            continue;
        seen[seen_count++] = word;
        const unsigned pile = ++request.piles[(unsigned long)word % BANKS];
        if (pile > request.passes)
            request.passes = pile;
    }
    return request;
}

static void draw_request(struct panel *panel, const struct request *request)
{
    struct canvas *const canvas = &panel->canvas;
    const struct stage *const stage = request->stage;
    const double cell = (RIGHT - LEFT) / (double)BANKS, tall = request->passes > 8 ? 4 : 9;
    size_t active = 0;
    for (size_t lane = 0; lane < WARP; lane++)
        active += stage->threads[request->warp * WARP + lane].is_active;
    const struct words lanes = counted(active, "lane"), passes = counted(request->passes, "pass");

    canvas->y += request->passes * tall > 26 ? request->passes * tall + 14 : 40;
    const struct words note =
        words("%sWarp %zu goes to %s with %s, and takes %s.", at_line(panel, stage).s,
              request->warp, stage->array.s, lanes.s, passes.s);
    begin_step(canvas, note.s);
    for (unsigned bank = 0; bank < BANKS; bank++) {
        const double x = LEFT + bank * cell;
        box(canvas, "idle", x, canvas->y, cell, 3);
        for (unsigned i = 1; i <= request->piles[bank]; i++)
            box(canvas, i == 1 ? "c0" : "c1", x, canvas->y - i * tall, cell, tall - 1);
    }
    text(canvas, "", MARGIN, canvas->y - 14, passes.s);
    text(canvas, "faint", MARGIN, canvas->y + 2,
         panel->shows_lines ? words("line %ld", stage->line).s : lanes.s);
    end_step(canvas);
}

bool draw_banks(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    const struct trace *const trace = &panel->trace;
    axis(canvas, LEFT, BANKS);
    text(canvas, "faint", MARGIN, canvas->y - 4, "bank");

    struct request worst = {.passes = 0};
    for (size_t s = 0; s < trace->count; s++) {
        const struct stage *const stage = &trace->stages[s];
        for (size_t warp = MAX_WARPS; stage->space == SHARED && warp-- > 0;) {
            const struct request request = pile_up(stage, warp);
            if (stage->has_warp[warp] && request.passes >= worst.passes)
                worst = request;
        }
        const bool ends_statement =
            is_store(stage) || s + 1 == trace->count || stage[1].line != stage->line;
        if (worst.passes > 0 && ends_statement) {
            if (is_shown(panel))
                draw_request(panel, &worst);
            worst.passes = 0;
        }
    }
    if (panel->rows_offered == 0)
        return does_not_apply(panel, "has no banks to show: it uses no shared memory");
    canvas->y += 6;
    key_box(canvas, "c0", "served in the first pass");
    key_box(canvas, "c1", "waits for another pass");
    return true;
}
