#include "picture.h"

enum { MAX_TRIPS = 64 }; // of one instruction between two barriers; later ones are not kept
static const long FAR = 1L << 40; // a stray index may be anything, and must not overflow later

struct trace trace;
static size_t line_number;

static void need(bool condition)
{
    if (!condition)
        die("line %zu is not a line of a simulator trace", line_number);
}

static long number(const char *text, long most)
{
    need(is_digits(text) && strtol(text, NULL, 10) <= most);
    return strtol(text, NULL, 10);
}

// The options may rename the harness's buffers: state=first,rest names element 0 apart.
static const char *array_name(const char *buffer, const char *first_lane)
{
    if (!is_among(buffer, "scratch state") || *option(buffer) == '\0')
        return buffer;
    const struct list names = split(option(buffer), ",");
    return names.items[matches(first_lane, ":0[?]?$") ? 0 : names.count - 1];
}

// The first trip of that instruction which the warp has not made, or NULL if it is not kept.
static struct stage *stage_for(const char *const *fields, size_t warp, const char *first_lane)
{
    const long line = number(fields[2], FAR), barriers = number(fields[3], FAR);
    const long element_bytes = number(fields[8], 1 << 20), lane_bytes = number(fields[9], 1 << 20);
    struct stage *stage = trace.end;
    while (stage > trace.stages && stage[-1].barriers_before == barriers)
        stage--;
    size_t trips = 0;
    for (; stage < trace.end; stage++) {
        if (stage->line != line || !same(stage->operation, fields[5]) ||
            !same(stage->buffer, fields[7]))
            continue;
        if (!stage->has_warp[warp])
            return stage;
        trips++;
    }
    if (trips == MAX_TRIPS || trace.end == trace.stages + MAX_STAGES)
        return NULL;
    const char *const buffer = words("%s", fields[7]);
    trace.kernel = words("%s", fields[1]);
    *stage = (struct stage){.line = line,
                            .barriers_before = barriers,
                            .element_bytes = element_bytes,
                            .lane_bytes = lane_bytes,
                            .is_wait = is_among(fields[5], "syncwarp barrier gridsync"),
                            .is_store = is_among(fields[5], "write atomic"),
                            .is_shared = same(fields[6], "shared"),
                            .operation = words("%s", fields[5]),
                            .space = words("%s", fields[6]),
                            .buffer = buffer,
                            .array = array_name(buffer, first_lane)};
    return trace.end++;
}

// "3:17" or "3:17?"
static void add_lane(struct stage *stage, size_t warp, char *lane)
{
    const unsigned t = (unsigned)(warp * WARP + (size_t)number(strsep(&lane, ":"), WARP - 1));
    need(lane != NULL);
    char *end;
    const long index = strtol(lane, &end, 10);
    need(end != lane && end[*end == '?'] == '\0');
    stage->active_threads += !stage->threads[t].is_active;
    stage->threads[t] =
        (struct access){true, *end == '?', index < -FAR || index > FAR ? FAR : index};
    if (t >= trace.threads)
        trace.threads = t + 1;
}

// A line is one warp's request: ten fields, and then the lanes.
static void add_request(char *line, long launch)
{
    const char *const blanks = " \t\r\n", *fields[10];
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        need((fields[i] = strtok(i == 0 ? line : NULL, blanks)) != NULL);
    need(is_among(fields[5], "read write atomic shuffle vote syncwarp barrier gridsync") &&
         is_among(fields[6], "- shared global"));
    if (number(fields[0], FAR) != launch)
        return;
    const size_t warp = same(fields[4], "-") ? 0 : (size_t)number(fields[4], MAX_WARPS - 1);
    char *lane = strtok(NULL, blanks);
    struct stage *const stage = stage_for(fields, warp, lane == NULL ? "" : lane);
    trace.is_cut_short |= stage == NULL;
    if (stage == NULL)
        return;
    stage->has_warp[warp] = true;
    stage->active_warps++;
    for (; lane != NULL; lane = strtok(NULL, blanks))
        add_lane(stage, warp, lane);
}

void read_trace(void)
{
    static struct stage stages[MAX_STAGES];
    trace = (struct trace){.stages = stages, .end = stages};
    const long launch = option_number("launch", 1, 0);
    FILE *const file = fopen(panel.source, "r");
    if (file == NULL)
        err(2, "cannot read %s", panel.source);
    char *line = NULL;
    size_t room = 0;
    for (line_number = 1; getline(&line, &room, file) >= 0; line_number++)
        add_request(line, launch);
    fclose(file);
    if (trace.end == trace.stages)
        die("there is nothing to draw: that block did not run in launch %ld", launch);
}

bool same_threads(const struct stage *a, const struct stage *b)
{
    for (size_t t = 0; t < MAX_THREADS; t++)
        if (a->threads[t].is_active != b->threads[t].is_active)
            return false;
    return same(a->operation, b->operation);
}
