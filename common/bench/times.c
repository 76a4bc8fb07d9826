// The measurements that time several contenders side by side.
#include "harness/gpu/csv.h"
#include "harness/trial.h"
#include "roster.h"
#include "shapes.h"
#include "studies.h"

#include <err.h>
#include <string.h>

static const struct options options = {.seed = DEFAULT_SEED};

struct comparison {
    const struct problem *problem;
    struct entry entries[MAX_CONTENDERS];
    size_t count;
};

static void add_entry(struct comparison *compared, struct contender contender, struct trial launch)
{
    compared->entries[compared->count++] = (struct entry){.contender = contender, .launch = launch};
}

static struct comparison comparison_of(const struct problem *problem, const struct roster *roster)
{
    struct comparison compared = {.problem = problem};
    for (size_t i = 0; i < roster->count; i++)
        add_entry(&compared, roster->list[i], (struct trial){0});
    return compared;
}

// The contenders that can run the trial on this machine. The first is the main one.
static struct comparison runnable(const struct comparison *all, const struct trial *trial)
{
    struct comparison compared = {.problem = all->problem};
    for (const struct entry *entry = all->entries; entry < all->entries + all->count; entry++) {
        const struct step *const step = entry->contender.step;
        if (step == NULL ? compared.count > 0 : obstacle(step, trial).s[0] == '\0')
            add_entry(&compared, entry->contender, entry->launch);
    }
    return compared;
}

// Whether the same library was faster when called in another way. In a tie, the first is kept.
static bool has_faster_call(const struct comparison *compared, const struct entry *entry)
{
    for (const struct entry *other = compared->entries; other < compared->entries + compared->count;
         other++)
        if (other->contender.peer != NULL &&
            strcmp(other->contender.name, entry->contender.name) == 0 &&
            (other->median_us < entry->median_us ||
             (other->median_us == entry->median_us && other < entry)))
            return true;
    return false;
}

// Asides are timed in the same rounds, but go to a file of their own.
static void time_trial(const struct bench *bench, const struct comparison *all,
                       const struct trial *trial, FILE *to, FILE *asides)
{
    struct comparison compared = runnable(all, trial);
    printf("%-16s %20s  %s%s\n", compared.problem->name, shape_text(compared.problem, trial).s,
           trial->data != NULL ? trial->data : "",
           compared.count > 0 ? "" : " left out: too large for this machine");
    if (compared.count == 0)
        return;
    check_and_time(compared.entries, compared.count, compared.problem, trial, &options);
    for (const struct entry *entry = compared.entries; entry < compared.entries + compared.count;
         entry++) {
        if (!entry->verdict.right && !is_aside(&entry->contender))
            errx(FOUND_WRONG, "%s is wrong: %s", entry->contender.name, entry->verdict.why);
        if (!has_faster_call(&compared, entry))
            print_csv_row(is_aside(&entry->contender) ? asides : to, entry, compared.problem, trial,
                          bench->commit, cccl_version());
    }
}

static struct sheet timing_sheet(const struct bench *bench, const char *name, const char *suffix)
{
    const struct sheet sheet = sheet_open(bench, name, suffix);
    print_csv_header(sheet.file);
    return sheet;
}

static void time_comparison(const struct bench *bench, const struct comparison *compared,
                            struct trials trials, const char *suffix)
{
    bool has_asides = false;
    for (size_t i = 0; i < compared->count; i++)
        has_asides |= is_aside(&compared->entries[i].contender);

    char asides_suffix[32];
    snprintf(asides_suffix, sizeof asides_suffix, "%s-asides", suffix);
    const struct sheet sheet = timing_sheet(bench, compared->problem->name, suffix);
    const struct sheet asides =
        has_asides ? timing_sheet(bench, compared->problem->name, asides_suffix) : sheet;
    for (size_t i = 0; i < trials.count; i++)
        time_trial(bench, compared, &trials.list[i], sheet.file, asides.file);
    sheet_close(&sheet);
    if (has_asides)
        sheet_close(&asides);
}

void time_problem(const struct bench *bench, const struct problem *problem)
{
    const struct roster roster = contenders_for(problem);
    const struct comparison compared = comparison_of(problem, &roster);
    for (size_t i = 0; i < roster.count; i++)
        if (roster.list[i].step != NULL && lacks_clusters(roster.list[i].step))
            printf("%s " NEEDS_CLUSTERS ", so it is left out\n", roster.list[i].name);
    const struct step *const first = roster.list[0].step;
    if (first != NULL && first->cooperative && !device.cooperative)
        printf("%s is left out: %s cannot launch cooperatively\n", problem->name, device.name);
    else
        time_comparison(bench, &compared, problem->benched, "");
}

// Only the steps that the problem names: a baseline could take seconds on some shapes.
void time_random_shapes(const struct bench *bench, const struct problem *problem)
{
    const struct roster steps = all_steps();
    struct roster roster = {.count = 0};
    for (size_t i = 0; i < COUNT(problem->on_random_shapes) && problem->on_random_shapes[i]; i++) {
        const struct contender named = find(&steps, problem->on_random_shapes[i]);
        if (named.step != NULL && named.step->problem == problem)
            add_contender(&roster, named);
    }
    if (roster.count == 0)
        return;
    add_peers_and_floor(&roster, problem);
    struct shapes shapes = random_shapes(bench->shape_seed, problem->matrix);
    for (size_t s = 0; s < RANDOM_SHAPES; s++) // the kinds of data take turns
        shapes.list[s].data = problem->benched.list[s % problem->benched.count].data;
    const struct comparison compared = comparison_of(problem, &roster);
    time_comparison(bench, &compared, (struct trials)TRIALS(shapes.list), "-random");
}

// Step 05 at each block size with a full grid, and at its own block size with other grids.
void time_grids(const struct bench *bench)
{
    static const struct trial sizes[] = {{.rows = 1, .cols = 1 << 20},
                                         {.rows = 1, .cols = 1 << 26}};
    static const unsigned blocks_per_sm[] = {1, 2, 3, 4, 6, 8, 9, 12, 16, 32, 64, 256};
    const struct roster steps = all_steps();
    const struct contender step05 = find(&steps, "step05");
    if (step05.step == NULL)
        return;

    struct comparison compared = {.problem = &dot_problem};
    for (unsigned block = 64; block <= MAX_BLOCK; block *= 2)
        add_entry(&compared, step05, (struct trial){.block = block});
    time_comparison(bench, &compared, (struct trials)TRIALS(sizes), "-block");

    compared.count = 0;
    for (size_t i = 0; i < COUNT(blocks_per_sm); i++)
        add_entry(&compared, step05, (struct trial){.blocks_per_sm = blocks_per_sm[i]});
    time_comparison(bench, &compared, (struct trials)TRIALS(sizes), "-grid");
}

// Step 09 on a round n, an odd n, and misaligned pointers with equal and unequal offsets.
void time_awkward_inputs(const struct bench *bench)
{
    static const struct trial trials[] = {
        {.rows = 1, .cols = 1 << 28},
        {.rows = 1, .cols = (1 << 28) - 3},
        {.rows = 1, .cols = 1 << 28, .offset_a = 1, .offset_b = 1},
        {.rows = 1, .cols = 1 << 28, .offset_a = 1, .offset_b = 2},
    };
    const struct roster steps = all_steps();
    const struct roster roster = {{find(&steps, "step09"), FLOOR}, 2};
    const struct comparison compared = comparison_of(&dot_problem, &roster);
    time_comparison(bench, &compared, (struct trials)TRIALS(trials), "-awkward");
}
