#include "trace.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What is kept: the trips that one instruction makes between two barriers, and the stages in all.
enum { MAX_TRIPS = 64, MAX_STAGES = 2000 };
enum { FIXED_FIELDS = 10 };

const char *const operation_names[] = {"read",     "write",   "atomic",   "shuffle", "vote",
                                       "syncwarp", "barrier", "gridsync", NULL};
const char *const space_names[] = {"-", "shared", "global", NULL};

// One line of the file.
struct request {
    long launch, line, barriers, warp, element_bytes, lane_bytes;
    const char *kernel, *array;
    enum operation operation;
    enum space space;
    struct access lanes[WARP];
    size_t lane_count;
};

// An instruction between two barriers. The nth trips of all warps make one stage.
struct instruction {
    struct words array;
    size_t trips[MAX_WARPS];
    struct stage *stages[MAX_TRIPS];
};

struct reader {
    const struct options *options;
    struct trace trace;
    struct instruction *instructions;
    size_t instruction_count;
};

static bool read_number(const char *text, long most, long *number)
{
    char *end;
    *number = strtol(text, &end, 10);
    return end != text && *end == '\0' && *number >= 0 && *number <= most;
}

static int position_in(const char *const *names, const char *name)
{
    for (int i = 0; names[i] != NULL; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

// "3:17" or "3:17?"
static bool read_lane(const char *text, struct request *request)
{
    const long far = 1L << 40; // a stray index may be anything, and must not overflow later
    char *colon, *end;
    const long lane = strtol(text, &colon, 10);
    if (colon == text || *colon != ':' || lane < 0 || lane >= WARP)
        return false;
    const long index = strtol(colon + 1, &end, 10);
    request->lanes[lane] = (struct access){
        .is_active = true,
        .is_unwritten = *end == '?',
        .index = index < -far || index > far ? far : index,
    };
    request->lane_count++;
    return end != colon + 1 && end[*end == '?'] == '\0';
}

static bool read_request(char *line, struct request *request)
{
    const char *const blanks = " \t\r\n";
    const long any = 1L << 40, most_bytes = 1L << 20;
    const char *fields[FIXED_FIELDS];
    for (size_t i = 0; i < FIXED_FIELDS; i++)
        if ((fields[i] = strtok(i == 0 ? line : NULL, blanks)) == NULL)
            return false;
    const int operation = position_in(operation_names, fields[5]);
    const int space = position_in(space_names, fields[6]);
    if (operation < 0 || space < 0)
        return false;
    *request = (struct request){.kernel = fields[1],
                                .operation = (enum operation)operation,
                                .space = (enum space)space,
                                .array = fields[7]};
    for (const char *lane; (lane = strtok(NULL, blanks)) != NULL;)
        if (!read_lane(lane, request))
            return false;
    return read_number(fields[0], any, &request->launch) &&
           read_number(fields[2], any, &request->line) &&
           read_number(fields[3], any, &request->barriers) &&
           (strcmp(fields[4], "-") == 0 || read_number(fields[4], MAX_WARPS - 1, &request->warp)) &&
           read_number(fields[8], most_bytes, &request->element_bytes) &&
           read_number(fields[9], most_bytes, &request->lane_bytes);
}

// The options may rename the harness's buffers: state=first,rest names element 0 apart.
static struct words array_name(const struct options *options, const struct request *request)
{
    const bool is_buffer = !strcmp(request->array, "scratch") || !strcmp(request->array, "state");
    const char *const names = is_buffer ? option(options, request->array) : NULL;
    const char *const comma = names == NULL ? NULL : strchr(names, ',');
    if (comma == NULL)
        return words("%s", names == NULL ? request->array : names);
    size_t lane = 0;
    while (lane < WARP - 1 && !request->lanes[lane].is_active)
        lane++;
    return request->lanes[lane].index == 0 ? first_part(names, (size_t)(comma - names))
                                           : words("%s", comma + 1);
}

// Returns NULL if there is no room for another.
static struct stage *new_stage(struct reader *reader, const struct request *request)
{
    if (reader->trace.count == MAX_STAGES)
        return NULL;
    struct stage *const stage = &reader->trace.stages[reader->trace.count++];
    stage->line = request->line;
    stage->barriers_before = request->barriers;
    stage->operation = request->operation;
    stage->space = request->space;
    stage->array = array_name(reader->options, request);
    stage->element_bytes = request->element_bytes;
    stage->lane_bytes = request->lane_bytes;
    return stage;
}

// Returns NULL for a request that is not kept.
static struct stage *stage_for(struct reader *reader, const struct request *request)
{
    const struct words array = words("%s", request->array);
    for (size_t i = reader->instruction_count; i-- > 0;) {
        struct instruction *const known = &reader->instructions[i];
        const struct stage *const first = known->stages[0];
        if (first->line != request->line || first->barriers_before != request->barriers ||
            first->operation != request->operation || strcmp(known->array.s, array.s) != 0)
            continue;
        const size_t trip = known->trips[request->warp]++;
        if (trip < MAX_TRIPS && known->stages[trip] == NULL)
            known->stages[trip] = new_stage(reader, request);
        return trip < MAX_TRIPS ? known->stages[trip] : NULL;
    }
    struct stage *const stage = new_stage(reader, request);
    if (stage != NULL) {
        struct instruction *const added = &reader->instructions[reader->instruction_count++];
        added->array = array;
        added->stages[0] = stage;
        added->trips[request->warp] = 1;
    }
    return stage;
}

static void add_request(struct reader *reader, const struct request *request)
{
    struct trace *const trace = &reader->trace;
    struct stage *const stage = stage_for(reader, request);
    trace->kernel = words("%s", request->kernel);
    trace->is_cut_short |= stage == NULL;
    if (stage == NULL || request->lane_count == 0)
        return;
    stage->has_warp[request->warp] = true;
    stage->active_warps++;
    for (unsigned lane = 0; lane < WARP; lane++) {
        const unsigned t = (unsigned)request->warp * WARP + lane;
        if (!request->lanes[lane].is_active)
            continue;
        stage->threads[t] = request->lanes[lane];
        stage->active_threads++;
        if (t >= trace->threads)
            trace->threads = t + 1;
    }
}

struct trace trace_read(const char *path, const struct options *options)
{
    const long launch = option_number(options, "launch", 1, 0);
    FILE *const file = fopen(path, "r");
    if (file == NULL)
        die("cannot read %s: %s", path, strerror(errno));
    struct reader reader = {
        .options = options,
        .trace.stages = allocated(calloc(MAX_STAGES, sizeof(struct stage))),
        .instructions = allocated(calloc(MAX_STAGES, sizeof(struct instruction))),
    };
    char *line = NULL;
    size_t room = 0;
    for (size_t number = 1; getline(&line, &room, file) >= 0; number++) {
        struct request request;
        if (!read_request(line, &request))
            die("line %zu is not a line of a simulator trace", number);
        if (request.launch == launch)
            add_request(&reader, &request);
    }
    free(line);
    free(reader.instructions);
    fclose(file);
    if (reader.trace.count == 0)
        die("there is nothing to draw: that block did not run in launch %ld", launch);
    return reader.trace;
}

void trace_free(struct trace *trace)
{
    free(trace->stages);
}

bool is_wait(const struct stage *stage)
{
    return stage->operation >= SYNCWARP;
}

bool is_store(const struct stage *stage)
{
    return stage->operation == WRITE || stage->operation == ATOMIC;
}

bool same_array(const struct stage *a, const struct stage *b)
{
    return strcmp(a->array.s, b->array.s) == 0;
}

bool same_threads(const struct stage *a, const struct stage *b)
{
    for (size_t t = 0; t < MAX_THREADS; t++)
        if (a->threads[t].is_active != b->threads[t].is_active)
            return false;
    return a->operation == b->operation;
}

bool same_accesses(const struct stage *a, const struct stage *b)
{
    for (size_t t = 0; t < MAX_THREADS; t++)
        if (a->threads[t].index != b->threads[t].index)
            return false;
    return same_threads(a, b);
}
