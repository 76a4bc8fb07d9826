// The view `memory`: an array of global memory laid out in rows, and what each request takes from
// it. A cell is one element, or 4 bytes of a large one. Cells count from the aligned address at or
// before the start of the array.
#include "picture.h"

#include <ctype.h>

enum { SECTOR_BYTES = 32, CHANNEL_COLUMNS = 24, LONGEST_GAP = 3, MAX_CELLS_PER_LANE = 64 };
static const double LEFT = 72;

// A sorted set of numbers.
struct set {
    long *members;
    size_t count;
};

static struct layout {
    unsigned from, to;  // the threads that are shown
    long width, offset; // cells per row; cells before element 0
    long channels;      // or 0
    long cell_bytes;
    double cell, tall;      // a cell's size on the page
    struct set cells, rows; // those that the requests ask for
    double *row_tops;       // for each of `rows`
    bool has_waste;
} layout;

// Where the number is in the set, or where it would go.
static size_t place_of(const struct set *set, long number)
{
    size_t place = set->count;
    while (place > 0 && set->members[place - 1] >= number)
        place--;
    return place;
}

static bool holds(const struct set *set, long number)
{
    const size_t place = place_of(set, number);
    return place < set->count && set->members[place] == number;
}

// Returns whether the number is new to the set.
static bool insert(struct set *set, long number)
{
    if (holds(set, number))
        return false;
    const size_t place = place_of(set, number);
    set->members = resize(set->members, set->count + 1, sizeof(long));
    memmove(set->members + place + 1, set->members + place, (set->count++ - place) * sizeof(long));
    set->members[place] = number;
    return true;
}

static long first_cell(const struct stage *stage, unsigned t)
{
    return stage->threads[t].index * stage->element_bytes / layout.cell_bytes + layout.offset;
}

// How many cells the thread asks for.
static long cells_of(const struct stage *stage, unsigned t)
{
    const long cells = stage->lane_bytes / layout.cell_bytes;
    if (!stage->threads[t].is_active)
        return 0;
    return cells < 1 ? 1 : cells > MAX_CELLS_PER_LANE ? MAX_CELLS_PER_LANE : cells;
}

// Rounds down, so that an index before the start of the array gets a row of its own.
static long row_of(long cell)
{
    return cell / layout.width - (cell % layout.width < 0);
}

// A short gap between two rows that are in use is drawn, and a long one is left out.
static void draw_array(bool is_matrix)
{
    layout.tall = layout.rows.count > 16 ? 7 : 15;
    layout.row_tops = zeroed(layout.rows.count, sizeof(double));
    double labelled_at = 0;
    long row = 0;
    for (size_t i = 0; i < layout.rows.count; i++) {
        const long used = layout.rows.members[i];
        if (used - row > LONGEST_GAP && i > 0) {
            segment("syncwarp", 1, LEFT, canvas.y + 2, RIGHT, canvas.y + 2);
            canvas.y += 5;
        }
        for (row = used - row > LONGEST_GAP || used < row ? used : row; row <= used; row++) {
            layout.row_tops[i] = canvas.y;
            row_of_idle_boxes(LEFT, canvas.y, layout.cell, layout.tall - 1.5);
            if (canvas.y - labelled_at >= 15 && (layout.tall > 10 || row % 4 == 0)) {
                text("faint", MARGIN, canvas.y + layout.tall / 2 + 4,
                     is_matrix ? words("row %ld", row)
                               : words("%ld", row * layout.width - layout.offset));
                labelled_at = canvas.y;
            }
            canvas.y += layout.tall;
        }
    }
}

// With channels, only the start of each row is on the page, and a cell may have a label.
static void fill(const char *class, long cell, long count, const char *label)
{
    for (long here; count > 0; cell += here, count -= here) {
        const long column = cell - row_of(cell) * layout.width;
        here = column + count > layout.width ? layout.width - column : count;
        if (!holds(&layout.rows, row_of(cell)) ||
            (layout.channels > 0 && column >= CHANNEL_COLUMNS))
            continue;
        const double top = layout.row_tops[place_of(&layout.rows, row_of(cell))];
        box(class, LEFT + (double)column * layout.cell, top, (double)here * layout.cell,
            layout.tall - 1.5);
        if (label != NULL)
            text("on mid", LEFT + ((double)column + 0.45) * layout.cell, top + 11, label);
    }
}

// Draws the unused part of each sector that the request fetches, and returns what to say of it.
static const char *draw_sectors(const struct stage *stage)
{
    const long per_sector = SECTOR_BYTES / layout.cell_bytes;
    struct set sectors = {NULL, 0}, indices = {NULL, 0};
    size_t lanes = 0;
    for (unsigned t = layout.from; t < layout.to; t++) {
        if (!stage->threads[t].is_active)
            continue;
        lanes++;
        insert(&indices, stage->threads[t].index);
        const long sector = first_cell(stage, t) * layout.cell_bytes / SECTOR_BYTES;
        if (insert(&sectors, sector))
            for (long cell = sector * per_sector; cell < (sector + 1) * per_sector; cell++)
                if (!holds(&layout.cells, cell)) {
                    fill("waste", cell, 1, NULL);
                    layout.has_waste = true;
                }
    }
    return words("%s, %s each, %s",
                 counted(lanes, layout.to - layout.from > WARP ? "thread" : "lane"),
                 counted((size_t)stage->lane_bytes, "byte"),
                 indices.count < lanes ? words("at %s", counted(indices.count, "address"))
                                       : words("in %s", counted(sectors.count, "sector")));
}

static void draw_request(const struct stage *stage, size_t number)
{
    flush("");
    const char *const label =
        words("%s%c%s %zu: %s", at_line(stage), toupper(stage->operation[0]), stage->operation + 1,
              panel.first_shown + number, draw_sectors(stage));
    begin_step(words("%s.", label));
    for (unsigned t = layout.from; t < layout.to; t++) {
        const long first = first_cell(stage, t), count = cells_of(stage, t);
        if (layout.channels == 0)
            fill(colour(number), first, count, NULL);
        for (long cell = first; layout.channels > 0 && cell < first + count; cell++)
            fill(colour((size_t)(cell % layout.channels)), cell, 1, words("%u", t));
    }
    if (layout.channels == 0) {
        box(colour(number), MARGIN + 2, canvas.y + 3, 14, 12);
        paragraph("", MARGIN + 20, label);
    }
    end_step();
}

static void add_cells(const struct stage *stage)
{
    if (layout.cell_bytes == 0)
        layout.cell_bytes =
            stage->element_bytes > 8 || stage->element_bytes == 0 ? 4 : stage->element_bytes;
    for (unsigned t = layout.from; t < layout.to; t++)
        for (long c = 0; c < cells_of(stage, t); c++) {
            insert(&layout.cells, first_cell(stage, t) + c);
            insert(&layout.rows, row_of(first_cell(stage, t) + c));
        }
}

// The array is the one that the options name, or else the first in global memory.
const char *draw_memory(void)
{
    const bool all_warps = same(option("warp"), "all"), is_matrix = *option("cols") != '\0';
    const long warp = all_warps ? 0 : option_number("warp", 0, 0);
    if (warp >= MAX_WARPS)
        die("a block has no warp %ld", warp);
    layout = (struct layout){.from = (unsigned)warp * WARP,
                             .to = all_warps ? trace.threads : (unsigned)(warp + 1) * WARP,
                             .width = option_number("width", option_number("cols", 64, 1), 1),
                             .offset = option_number("offset", 0, 0),
                             .channels = option_number("channels", 0, 1)};
    const char *name = option("array");
    const struct stage *requests[MAX_STAGES];
    size_t count = 0;
    for (const struct stage *stage = trace.stages; stage < trace.end; stage++) {
        if (*name == '\0' && same(stage->space, "global"))
            name = stage->array;
        if (same(stage->array, name) && stage->has_warp[warp] && is_shown())
            add_cells(requests[count++] = stage);
    }
    if (count == 0)
        return words("makes no request to %s from that warp", *name ? name : "global memory");

    const long visible = layout.channels > 0 ? CHANNEL_COLUMNS : layout.width;
    layout.cell = (RIGHT - LEFT) / (double)visible;
    axis(is_matrix ? "column" : words("%s[]", first_part(name, 5)), LEFT, (size_t)visible);
    canvas.y += 5;
    draw_array(is_matrix);
    canvas.y += 4;
    for (size_t i = 0; i < count; i++)
        draw_request(requests[i], i);
    for (long i = 0; i < layout.channels; i++)
        key_box(colour((size_t)i), words("channel %ld", i));
    if (layout.channels > 0)
        paragraph("faint", MARGIN, "The start of each row, and which thread reads what.");
    if (layout.has_waste)
        key_box("waste", "fetched with its 32-byte sector, and not asked for");
    return NULL;
}
