// The counts, in all and for each source line.
#include "runtime.h"

#include <search.h>

enum { SECTOR_BYTES = 32 };

struct sim_counts sim_totals;

// Every member is a uint64_t, and those that a site does not count are 0.
static void add(struct sim_counts *to, const struct sim_counts *more)
{
    for (size_t i = 0; i < sizeof *to / sizeof(uint64_t); i++)
        ((uint64_t *)to)[i] += ((const uint64_t *)more)[i];
}

// Whatever is counted at a site adds to one of these three.
static bool is_blank(const struct sim_counts *c)
{
    return !c->lanes && !c->shuffles && !c->barriers;
}

launch_counts sim_take_counts(void)
{
    launch_counts list = {0};
    for (struct site *s = sim_sites; s; s = s->next) {
        if (is_blank(&s->in_launch))
            continue;
        APPEND(list, (struct site_counts){s, s->in_launch});
        s->in_launch = (struct sim_counts){0};
    }
    return list;
}

void sim_add_counts(launch_counts list)
{
    FOR_EACH(c, list) {
        add(&c->site->counts, &c->counts);
        add(&sim_totals, &c->counts);
    }
}

void sim_reset(void)
{
    sim_totals = (struct sim_counts){0};
    for (struct site *s = sim_sites; s; s = s->next)
        s->counts = (struct sim_counts){0};
    sim_clear_errors();
    sim_host_waits(NULL);
}

struct sim_counts sim_counts(void)
{
    return sim_totals;
}

static int by_line(const void *left, const void *right)
{
    const struct sim_line *a = left, *b = right;
    const int files = strcmp(a->file, b->file);
    return files ? files : (a->number > b->number) - (a->number < b->number);
}

struct sim_line *sim_lines(size_t *length)
{
    LIST(struct sim_line) lines = {.at = sim_zeroed(1, sizeof *lines.at)};
    for (const struct site *s = sim_sites; s; s = s->next) {
        if (is_blank(&s->counts))
            continue;
        const struct sim_line line = {sim_line_of(s->at).file, sim_line_of(s->at).number,
                                      s->counts};
        struct sim_line *same = lfind(&line, lines.at, &lines.count, sizeof line, by_line);
        if (same)
            add(&same->counts, &line.counts);
        else
            APPEND(lines, line);
    }
    qsort(lines.at, lines.count, sizeof *lines.at, by_line);
    *length = lines.count;
    return lines.at;
}

static void print_ratio(FILE *to, const char *format, int width, uint64_t total, uint64_t of)
{
    fprintf(to, " %*s", width, of ? sim_phrase(format, (double)total / (double)of).text : "-");
}

static void print_line(FILE *to, const struct sim_line *line)
{
    const struct sim_counts *c = &line->counts;
    fprintf(to, "%9" PRIu64 " %9" PRIu64, c->shared_requests, c->global_requests);
    print_ratio(to, "%.1f", 9, c->lanes, c->shared_requests + c->global_requests);
    fprintf(to, " %9" PRIu64, c->bank_conflicts);
    print_ratio(to, "%.1f", 11, c->sectors, c->global_requests);
    print_ratio(to, "%.0f%%", 5, 100 * c->used_bytes, SECTOR_BYTES * c->sectors);
    fprintf(to, " %8" PRIu64 " %8" PRIu64 " %8" PRIu64 "  %s:%u\n", c->barriers, c->shuffles,
            c->atomics, line->file, line->number);
    if (c->serialised)
        fprintf(to, "%9" PRIu64 " atomics on that line wait for another lane at the same address\n",
                c->serialised);
}

void sim_print_lines(FILE *to)
{
    size_t length;
    struct sim_line *lines = sim_lines(&length);
    fputs("   shared    global lanes per      bank sectors per bytes\n"
          " requests  requests   request conflicts     request  used barriers shuffles  atomics"
          "  line\n",
          to);
    for (size_t i = 0; i < length; i++)
        print_line(to, &lines[i]);
    free(lines);
}
