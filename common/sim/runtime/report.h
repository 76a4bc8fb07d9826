// Telling the user: faults in a compiler's format, and CUDA's error codes.

enum severity { WARNING, ERROR }; // strict mode makes every warning an error

// report.c: counts a fault. If this is true, the report has begun and sim_explain must finish it.
// docs/simulator.md lists the kinds.
bool sim_fault(const char *kind, enum severity severity, site_t site);
#define sim_explain(cure, ...) (fprintf(stderr, __VA_ARGS__), fprintf(stderr, "\n    %s\n", cure))
void sim_start_message(site_t site, const char *kind);
#define sim_note(site, ...)                                                                        \
    (sim_start_message(site, "note"), fprintf(stderr, __VA_ARGS__), fputc('\n', stderr))
#define sim_say(...)                                                                               \
    (fflush(stdout), fprintf(stderr, "simulator: " __VA_ARGS__), fputc('\n', stderr))
#define sim_give_up(...) (sim_say(__VA_ARGS__), sim_leave(2))
_Noreturn void sim_unsupported(site_t site, const char *call, const char *how);

// A bounds check ends the report of any stray index, but mends only some.
#define INDEX_CURE                                                                                 \
    "Find out why the index got there. A bounds check is right for a thread that has no work, or " \
    "no partner. If the index comes from data or a wrong formula, or the array is too small, a "   \
    "check only drops that work: mend the cause."

// A rule that a program may have broken. A list of them ends in one that always counts as broken.
// If that has no `why`, all is well.
struct rule {
    bool is_broken;
    const char *why, *cure;
};

static inline struct rule first_broken(const struct rule *rule)
{
    return rule->is_broken ? *rule : first_broken(rule + 1);
}

// Pieces of a report.
struct phrase {
    char text[256];
};
__attribute__((format(printf, 1, 2))) struct phrase sim_phrase(const char *format, ...);
struct phrase sim_me(void);
struct phrase sim_deed(const struct touch *touch); // as in "thread 3 of block 0 reads x[3]"
struct phrase sim_who(uint32_t block, unsigned thread);
struct phrase sim_coordinates(uint32_t index, struct sim_dim shape);
struct phrase sim_shape(struct sim_dim shape);
struct phrase sim_place(const struct region *region, const char *address, size_t bytes);
struct phrase sim_of_rank(struct phrase place, unsigned rank);
struct phrase sim_extent(const struct region *region, size_t bytes);
ptrdiff_t sim_index(const struct region *region, const char *address, size_t element);
const char *sim_verb(enum operation operation);

// source.c: all that is known of a site. The same file is always the same pointer.
struct site {
    site_t at;
    struct line {
        const char *file; // NULL until it has been looked up
        unsigned number;
    } line;
    struct sim_counts counts, in_launch; // since sim_reset; and by the running launch
    bool is_peek, is_poll;               // see suspects.c and atomics.c
    struct site *next, *next_in_hash;
};
extern struct site *sim_sites;
struct site *sim_site(site_t at);
struct line sim_line_of(site_t at);

// options.c: past one of the simulator's limits, a program of the user's own ends with status 2.
void sim_stop_at_limit(void);
_Noreturn void sim_leave(int status);
extern bool sim_has_harness;

// api_device.c. After a sticky error every call fails, until sim_reset or cudaDeviceReset.
cudaError_t sim_set_error(cudaError_t error);
void sim_set_sticky_error(cudaError_t error);
cudaError_t sim_sticky_error(void);
void sim_clear_errors(void);
