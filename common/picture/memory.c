// The view `memory`: an array of global memory laid out in rows, and what each request takes from
// it. A cell is one element, or 4 bytes of a large one. Cells count from the aligned address at or
// before the start of the array.
#include "panel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SECTOR_BYTES = 32, CHANNEL_COLUMNS = 24, LONGEST_GAP = 3, MAX_CELLS_PER_LANE = 64 };
static const double LEFT = 72;

// A sorted set of numbers.
struct set {
    long *members;
    size_t count;
};

struct layout {
    struct panel *panel;
    const struct stage **requests;
    size_t request_count;
    unsigned from, to;  // the threads that are shown
    long width, offset; // cells per row; cells before element 0
    long channels;      // or 0
    long visible;       // the columns that are drawn
    long cell_bytes;
    double cell, tall;      // a cell's size on the page
    struct set cells, rows; // those that the requests ask for
    double *row_tops;       // for each of `rows`
    double labelled_at;
    bool has_waste;
};

// Where the number is in the set, or where it would go.
static size_t place_of(const struct set *set, long number)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (set->members[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has(const struct set *set, long number)
{
    const size_t place = place_of(set, number);
    return place < set->count && set->members[place] == number;
}

// Returns whether the number is new to the set.
static bool insert(struct set *set, long number)
{
    if (has(set, number))
        return false;
    const size_t place = place_of(set, number);
    set->members = allocated(realloc(set->members, (set->count + 1) * sizeof(long)));
    memmove(set->members + place + 1, set->members + place, (set->count++ - place) * sizeof(long));
    set->members[place] = number;
    return true;
}

static long first_cell(const struct layout *layout, const struct stage *stage, unsigned t)
{
    return stage->threads[t].index * stage->element_bytes / layout->cell_bytes + layout->offset;
}

static long cells_per_lane(const struct layout *layout, const struct stage *stage)
{
    const long cells = stage->lane_bytes / layout->cell_bytes;
    return cells < 1 ? 1 : cells > MAX_CELLS_PER_LANE ? MAX_CELLS_PER_LANE : cells;
}

// Rounds down, so that an index before the start of the array gets a row of its own.
static long row_of(const struct layout *layout, long cell)
{
    return cell / layout->width - (cell % layout->width < 0);
}

static long column_of(const struct layout *layout, long cell)
{
    return cell - row_of(layout, cell) * layout->width;
}

static void find_cells(struct layout *layout)
{
    for (size_t i = 0; i < layout->request_count; i++) {
        const struct stage *const stage = layout->requests[i];
        for (unsigned t = layout->from; t < layout->to; t++)
            for (long c = 0; stage->threads[t].is_active && c < cells_per_lane(layout, stage);
                 c++) {
                insert(&layout->cells, first_cell(layout, stage, t) + c);
                insert(&layout->rows, row_of(layout, first_cell(layout, stage, t) + c));
            }
    }
}

static void draw_empty_row(struct layout *layout, long row)
{
    struct canvas *const canvas = &layout->panel->canvas;
    const double height = layout->tall - 1.5, y = canvas->y;
    if (layout->cell < 5)
        box(canvas, "idle", LEFT, y, RIGHT - LEFT, height);
    else
        stroke(canvas, words("class=\"idle\" stroke-dasharray=\"%.3f .7\"", layout->cell - 0.7).s,
               height, words("M%g %sH%g", LEFT, coordinate(y + height / 2).s, RIGHT).s);
    if (y - layout->labelled_at >= 15 && (layout->tall > 10 || row % 4 == 0)) {
        const struct words label = option(&layout->panel->options, "cols") != NULL
                                       ? words("row %ld", row)
                                       : words("%ld", row * layout->width - layout->offset);
        text(canvas, "faint", MARGIN, y + layout->tall / 2 + 4, label.s);
        layout->labelled_at = y;
    }
    canvas->y += layout->tall;
}

// A short gap between two rows that are in use is drawn, and a long one is left out.
static void draw_array(struct layout *layout)
{
    struct canvas *const canvas = &layout->panel->canvas;
    const struct set *const rows = &layout->rows;
    layout->tall = rows->count > 16 ? 7 : 15;
    layout->row_tops = allocated(calloc(rows->count + 1, sizeof(double)));
    canvas->y += 5;
    long row = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const long used = rows->members[i];
        if (used - row > LONGEST_GAP && i > 0) {
            segment(canvas, "syncwarp", 1, LEFT, canvas->y + 2, RIGHT, canvas->y + 2);
            canvas->y += 5;
        }
        if (used - row > LONGEST_GAP || used < row)
            row = used;
        while (row <= used) {
            layout->row_tops[i] = canvas->y;
            draw_empty_row(layout, row++);
        }
    }
}

static double top_of(const struct layout *layout, long cell)
{
    return layout->row_tops[place_of(&layout->rows, row_of(layout, cell))];
}

static void draw_cells(const struct layout *layout, const char *class, long cell, long count)
{
    while (count > 0) {
        const long column = column_of(layout, cell);
        const long here = column + count > layout->width ? layout->width - column : count;
        if (has(&layout->rows, row_of(layout, cell)))
            box(&layout->panel->canvas, class, LEFT + (double)column * layout->cell,
                top_of(layout, cell), (double)here * layout->cell, layout->tall - 1.5);
        cell += here;
        count -= here;
    }
}

static void draw_channels(const struct layout *layout, long cell, long count, unsigned t)
{
    for (; count-- > 0 && column_of(layout, cell) < layout->visible; cell++) {
        draw_cells(layout, colour((size_t)(cell % layout->channels)), cell, 1);
        text(&layout->panel->canvas, "on mid",
             LEFT + ((double)column_of(layout, cell) + 0.45) * layout->cell,
             top_of(layout, cell) + 11, words("%u", t).s);
    }
}

// Draws the unused part of each sector that the request fetches, and returns how many it fetches.
static size_t draw_sectors(struct layout *layout, const struct stage *stage)
{
    const long per_sector = SECTOR_BYTES / layout->cell_bytes;
    struct set sectors = {NULL, 0};
    for (unsigned t = layout->from; t < layout->to; t++) {
        const long sector = first_cell(layout, stage, t) * layout->cell_bytes / SECTOR_BYTES;
        if (!stage->threads[t].is_active || !insert(&sectors, sector))
            continue;
        for (long cell = sector * per_sector; cell < (sector + 1) * per_sector; cell++)
            if (!has(&layout->cells, cell)) {
                draw_cells(layout, "waste", cell, 1);
                layout->has_waste = true;
            }
    }
    free(sectors.members);
    return sectors.count;
}

static struct words description(const struct layout *layout, size_t number, size_t sectors)
{
    const struct stage *const stage = layout->requests[number];
    struct set indices = {NULL, 0};
    size_t lanes = 0;
    for (unsigned t = layout->from; t < layout->to; t++)
        if (stage->threads[t].is_active) {
            lanes++;
            insert(&indices, stage->threads[t].index);
        }
    free(indices.members);
    const char *const operation = operation_names[stage->operation];
    const struct words where = indices.count < lanes
                                   ? words("at %s", counted(indices.count, "address").s)
                                   : words("in %s", counted(sectors, "sector").s);
    return words("%s%c%s %zu: %s, %s each, %s", at_line(layout->panel, stage).s,
                 toupper(operation[0]), operation + 1, layout->panel->first_shown + number,
                 counted(lanes, layout->to - layout->from > WARP ? "thread" : "lane").s,
                 counted((size_t)stage->lane_bytes, "byte").s, where.s);
}

static void draw_request(struct layout *layout, size_t number)
{
    struct canvas *const canvas = &layout->panel->canvas;
    const struct stage *const stage = layout->requests[number];
    const long count = cells_per_lane(layout, stage);
    flush(canvas);
    const struct words label = description(layout, number, draw_sectors(layout, stage));
    begin_step(canvas, words("%s.", label.s).s);
    for (unsigned t = layout->from; t < layout->to; t++)
        if (stage->threads[t].is_active && layout->channels > 0)
            draw_channels(layout, first_cell(layout, stage, t), count, t);
        else if (stage->threads[t].is_active)
            draw_cells(layout, colour(number), first_cell(layout, stage, t), count);
    if (layout->channels == 0) {
        box(canvas, colour(number), MARGIN + 2, canvas->y + 3, 14, 12);
        paragraph(canvas, "", MARGIN + 20, label.s);
    }
    end_step(canvas);
}

static void draw_key(const struct layout *layout)
{
    struct canvas *const canvas = &layout->panel->canvas;
    for (long i = 0; i < layout->channels; i++)
        key_box(canvas, colour((size_t)i), words("channel %ld", i).s);
    if (layout->channels > 0)
        paragraph(canvas, "faint", MARGIN, "The start of each row, and which thread reads what.");
    if (layout->has_waste)
        key_box(canvas, "waste", "fetched with its 32-byte sector, and not asked for");
}

static struct layout layout_for(struct panel *panel)
{
    const struct options *const options = &panel->options;
    const bool all_warps = option_is(options, "warp", "all");
    const long warp = all_warps ? 0 : option_number(options, "warp", 0, 0);
    if (warp >= MAX_WARPS)
        die("a block has no warp %ld", warp);
    struct layout layout = {
        .panel = panel,
        .requests = allocated(calloc(panel->trace.count, sizeof(const struct stage *))),
        .from = (unsigned)warp * WARP,
        .to = all_warps ? panel->trace.threads : (unsigned)(warp + 1) * WARP,
        .width = option_number(options, "width", option_number(options, "cols", 64, 1), 1),
        .offset = option_number(options, "offset", 0, 0),
        .channels = option_number(options, "channels", 0, 1),
    };
    layout.visible = layout.channels > 0 ? CHANNEL_COLUMNS : layout.width;
    layout.cell = (RIGHT - LEFT) / (double)layout.visible;
    return layout;
}

// Returns the name of the array: the one that the options give, or else the first in global memory.
static const char *find_requests(struct layout *layout)
{
    struct panel *const panel = layout->panel;
    const char *name = option(&panel->options, "array");
    for (size_t s = 0; s < panel->trace.count; s++) {
        const struct stage *const stage = &panel->trace.stages[s];
        if (name == NULL && stage->space == GLOBAL)
            name = stage->array.s;
        if (name != NULL && strcmp(stage->array.s, name) == 0 &&
            stage->has_warp[layout->from / WARP] && is_shown(panel))
            layout->requests[layout->request_count++] = stage;
    }
    return name == NULL ? "global memory" : name;
}

bool draw_memory(struct panel *panel)
{
    struct canvas *const canvas = &panel->canvas;
    struct layout layout = layout_for(panel);
    const char *const name = find_requests(&layout);
    if (layout.request_count == 0) {
        free(layout.requests);
        return does_not_apply(panel, words("makes no request to %s from that warp", name).s);
    }
    const long element = layout.requests[0]->element_bytes;
    layout.cell_bytes = element > 8 || element == 0 ? 4 : element;

    axis(canvas, LEFT, (size_t)layout.visible);
    const bool is_matrix = option(&panel->options, "cols") != NULL;
    text(canvas, "faint", MARGIN, canvas->y - 4,
         is_matrix ? "column" : words("%s[]", first_part(name, 5).s).s);
    find_cells(&layout);
    draw_array(&layout);
    canvas->y += 4;
    for (size_t i = 0; i < layout.request_count; i++)
        draw_request(&layout, i);
    draw_key(&layout);

    free(layout.requests);
    free(layout.cells.members);
    free(layout.rows.members);
    free(layout.row_tops);
    return true;
}
