// Prints each kind of fault once for each source line.
#include "runtime.h"

#include <execinfo.h>

struct printed {
    struct line line;
    const char *kind;
    enum severity severity;
};
static LIST(struct printed) printed;

// The user's call that led into a library function, such as std::copy.
static struct line calling_line(void)
{
    void *calls[32];
    const int count = backtrace(calls, sizeof calls / sizeof *calls);
    struct line line = {"?", 0};
    for (int i = 0; i < count && !line.number; i++)
        if ((uintptr_t)calls[i] - (uintptr_t)__executable_start <= UINT32_MAX)
            line = sim_line_of(SITE_AT(calls[i]));
    return line;
}

bool sim_fault(const char *kind, enum severity severity, site_t site)
{
    if (sim_totals.stopped) // what follows from that is no fault of the program's
        return false;
    if (sim_options.strict)
        severity = ERROR;
    sim_totals.errors += severity == ERROR;
    if (sim_options.quiet && !(sim_options.stop_at_limit && !strcmp(kind, "limit")))
        return false;
    struct line line = sim_line_of(site);
    if (!line.number && !sim_thread)
        line = calling_line();
    FOR_EACH(p, printed)
        if (p->line.file == line.file && p->line.number == line.number && !strcmp(p->kind, kind) &&
            strcmp(kind, "lost-input") != 0 && p->severity >= severity)
            return false;
    APPEND(printed, (struct printed){line, kind, severity});
    fflush(stdout);
    fprintf(stderr, "%s:%u: %s: %s: ", line.file, line.number,
            severity == ERROR ? "error" : "warning", kind);
    return true;
}

void sim_forget_reports(void)
{
    printed.count = 0;
}

void sim_start_message(site_t site, const char *kind)
{
    const struct line line = sim_line_of(site);
    fflush(stdout);
    fprintf(stderr, "%s:%u: %s: ", line.file, line.number, kind);
}

void sim_unsupported(site_t site, const char *call, const char *how)
{
    sim_start_message(site, "error");
    fprintf(stderr, "unsupported: the simulator does not have %s %s\n", call, how);
    sim_leave(2);
}

struct phrase sim_phrase(const char *format, ...)
{
    struct phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct phrase sim_coordinates(uint32_t index, struct sim_dim shape)
{
    const struct sim_dim p = sim_position(index, shape);
    if (shape.z > 1)
        return sim_phrase("(%u,%u,%u)", p.x, p.y, p.z);
    return shape.y > 1 ? sim_phrase("(%u,%u)", p.x, p.y) : sim_phrase("%u", p.x);
}

struct phrase sim_shape(struct sim_dim s)
{
    if (s.z != 1)
        return sim_phrase("%u x %u x %u", s.x, s.y, s.z);
    return s.y != 1 ? sim_phrase("%u x %u", s.x, s.y) : sim_phrase("%u", s.x);
}

struct phrase sim_who(uint32_t block, unsigned thread)
{
    return sim_phrase("thread %s of block %s", sim_coordinates(thread, blockDim).text,
                      sim_coordinates(block, gridDim).text);
}

struct phrase sim_me(void)
{
    return sim_who(sim_thread->block->index, sim_thread->index);
}

const char *sim_verb(enum operation operation)
{
    return operation == READ ? "reads" : operation == WRITE ? "writes" : "atomically updates";
}

ptrdiff_t sim_index(const struct region *r, const char *address, size_t element)
{
    const ptrdiff_t offset = address - r->base, size = (ptrdiff_t)element;
    return offset / size - (offset % size < 0);
}

static struct phrase element_name(const struct region *r, const char *address, size_t bytes)
{
    const size_t element = sim_element(r, bytes);
    const ptrdiff_t index = sim_index(r, address, element), columns = (ptrdiff_t)r->columns;
    if (r->is_variable && r->bytes == element && index == 0)
        return sim_phrase("%s", r->name);
    if (columns && index >= 0)
        return sim_phrase("%s[%td][%td]", r->name, index / columns, index % columns);
    if (bytes > element && bytes <= 16)
        return sim_phrase("%s[%td..%td]", r->name, index,
                          sim_index(r, address + bytes - 1, element));
    return sim_phrase("%s[%td]", r->name, index);
}

struct phrase sim_of_rank(struct phrase place, unsigned rank)
{
    return rank < MOST_CLUSTER_BLOCKS ? sim_phrase("%s of rank %u", place.text, rank)
                                      : sim_phrase("%s of a rank below 0 or above 15", place.text);
}

struct phrase sim_place(const struct region *r, const char *address, size_t bytes)
{
    const struct phrase name = element_name(r, address, bytes);
    return r->array ? sim_of_rank(name, r->rank) : name;
}

struct phrase sim_deed(const struct touch *t)
{
    return sim_phrase("%s %s %s", sim_who(t->access.block, t->access.thread).text,
                      sim_verb(t->access.operation),
                      sim_place(t->region, t->address, t->bytes).text);
}

struct phrase sim_extent(const struct region *r, size_t bytes)
{
    const size_t count = r->bytes / sim_element(r, bytes);
    if (r->columns)
        return sim_phrase("%s is %zu x %zu", r->name, count / r->columns, r->columns);
    return sim_phrase("%s has %zu element%s (%zu bytes)", r->name, count, count == 1 ? "" : "s",
                      r->bytes);
}
