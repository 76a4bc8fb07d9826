// Writes one block's requests as text. docs/simulator-inside.md gives the format.
#include "runtime.h"

#include <errno.h>
#include <sys/stat.h>

#define KINDS " read write atomic shuffle vote syncwarp barrier gridsync "

// An empty file is the trace of a block that did nothing.
static bool holds_other_text(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return false;
    FILE *file = fopen(path, "r");
    char line[1024] = "", kind[16];
    const bool has_line = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    return !has_line || sscanf(line, "%*[0-9] %*s %*[0-9] %*[0-9] %*[-0-9] %15s", kind) != 1 ||
           !strstr(KINDS, sim_phrase(" %s ", kind).text);
}

FILE *sim_open_trace(const char *path)
{
    const bool taken = holds_other_text(path);
    FILE *file = taken ? NULL : fopen(path, "w");
    const int error = errno;
    if (!file)
        sim_give_up("cannot write the trace to '%s': %s", path,
                    taken ? "that file exists and is not a trace; choose another name"
                          : strerror(error));
    return file;
}

static void start_line(const struct block *block, site_t site)
{
    fprintf(sim_options.trace, "%" PRIu64 " %s %u %u", sim_totals.launches, sim_grid.kernel,
            sim_line_of(site).number, block->barriers);
}

void sim_count_barrier(const struct thread *thread)
{
    sim_site(thread->call)->in_launch.barriers++;
    if (!sim_is_traced(thread->block))
        return;
    start_line(thread->block, thread->call);
    fprintf(sim_options.trace, " - %s - - 0 0\n", thread->mask == OF_GRID ? "gridsync" : "barrier");
}

void sim_trace_request(const struct thread *warp, const struct request *request)
{
    static const char *const kinds[] = {"read", "write", "atomic", "shuffle", "vote", "syncwarp"};
    FILE *to = sim_options.trace;
    const struct region *r = request->region;
    const size_t element = r ? sim_element(r, request->bytes) : 0;
    start_line(warp->block, request->site);
    fprintf(to, " %u %s %s %s", warp->index / WARP, kinds[request->operation],
            !r                       ? "-"
            : r->space == SIM_SHARED ? "shared"
                                     : "global",
            r ? r->name : "-");
    if (r && r->array)
        fprintf(to, "@%u", r->rank);
    fprintf(to, " %zu %u", element, r ? request->bytes : 0);
    FOR_EACH_LANE(lane, request->lanes) {
        const uintptr_t target = request->target[lane];
        fprintf(to, " %u:%td%s", lane,
                r ? sim_index(r, (const char *)target, element) : (ptrdiff_t)target,
                request->unwritten >> lane & 1 ? "?" : "");
    }
    fputc('\n', to);
}
