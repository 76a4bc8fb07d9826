// The counts, in all and for each source line.
#include "counters.h"
#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1024, SECTOR_BYTES = 32 };

struct row {
    site_t site;
    uint32_t next_in_hash;
    struct sim_counts counts, in_launch;
    bool used; // by this launch
};

struct sim_counts sim_totals;

static struct row *rows; // from 1
static size_t capacity;
static uint32_t count, buckets[BUCKETS];

static void add(struct sim_counts *to, const struct sim_counts *more)
{
    to->shared_requests += more->shared_requests;
    to->global_requests += more->global_requests;
    to->lanes += more->lanes;
    to->bank_conflicts += more->bank_conflicts;
    to->sectors += more->sectors;
    to->used_bytes += more->used_bytes;
    to->barriers += more->barriers;
    to->shuffles += more->shuffles;
    to->atomics += more->atomics;
    to->shared_atomics += more->shared_atomics;
    to->serialised += more->serialised;
}

static struct row *row_of(site_t site)
{
    uint32_t i = buckets[site % BUCKETS];
    while (i && rows[i].site != site)
        i = rows[i].next_in_hash;
    if (!i) {
        i = ++count;
        rows = sim_grow(rows, &capacity, count + 1, sizeof *rows);
        rows[i] = (struct row){.site = site, .next_in_hash = buckets[site % BUCKETS]};
        buckets[site % BUCKETS] = i;
    }
    return &rows[i];
}

struct sim_counts *sim_counts_at(site_t site)
{
    struct row *row = row_of(site);
    row->used = true;
    return &row->in_launch;
}

struct site_counts *sim_take_counts(size_t *taken)
{
    *taken = 0;
    for (uint32_t i = 1; i <= count; i++)
        *taken += rows[i].used;
    struct site_counts *list = sim_zeroed(*taken, sizeof *list), *next = list;
    for (uint32_t i = 1; i <= count; i++) {
        if (!rows[i].used)
            continue;
        *next++ = (struct site_counts){rows[i].site, rows[i].in_launch};
        rows[i].in_launch = (struct sim_counts){0};
        rows[i].used = false;
    }
    return list;
}

void sim_add_counts(const struct site_counts *list, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        add(&row_of(list[i].site)->counts, &list[i].counts);
        add(&sim_totals, &list[i].counts);
    }
}

void sim_forget_lines(void)
{
    count = 0;
    memset(buckets, 0, sizeof buckets);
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
    struct sim_line *lines = sim_zeroed(count, sizeof *lines);
    for (uint32_t i = 0; i < count; i++) {
        const struct line line = sim_line_of(rows[i + 1].site);
        lines[i] = (struct sim_line){line.file, line.number, rows[i + 1].counts};
    }
    qsort(lines, count, sizeof *lines, by_line);
    *length = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (*length && by_line(&lines[*length - 1], &lines[i]) == 0)
            add(&lines[*length - 1].counts, &lines[i].counts);
        else
            lines[(*length)++] = lines[i];
    }
    return lines;
}

static void print_ratio(FILE *to, const char *format, int width, uint64_t total, uint64_t of)
{
    char text[32] = "-";
    if (of)
        snprintf(text, sizeof text, format, (double)total / (double)of);
    fprintf(to, " %*s", width, text);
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
