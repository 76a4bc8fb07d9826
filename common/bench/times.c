// The measurements that time several contenders side by side.
#include "bench.h"

static const struct options options = {.seed = DEFAULT_SEED};

// The contenders that can run the trial on this machine. The first is the main one.
static struct roster runnable(const struct roster *all, const struct trial *trial)
{
    struct roster roster = {.problem = all->problem};
    for (const struct entry *entry = all->list; entry < all->list + all->count; entry++) {
        const struct step *const step = entry->contender.step;
        if (step == NULL ? roster.count > 0 : obstacle(step, trial).s[0] == '\0')
            roster.list[roster.count++] = *entry;
    }
    return roster;
}

// Whether the same library was faster when called in another way. In a tie, the first is kept.
static bool has_faster_call(const struct roster *roster, const struct entry *entry)
{
    for (const struct entry *other = roster->list; other < roster->list + roster->count; other++)
        if (other->contender.peer != NULL &&
            strcmp(other->contender.name, entry->contender.name) == 0 &&
            (other->median_us < entry->median_us ||
             (other->median_us == entry->median_us && other < entry)))
            return true;
    return false;
}

// Asides are timed in the same rounds, but go to a file of their own.
static void time_trial(const struct roster *all, const struct trial *trial, FILE *to, FILE *asides)
{
    struct roster roster = runnable(all, trial);
    printf("%-16s %20s  %s%s\n", roster.problem->name, shape_text(roster.problem, trial).s,
           trial->data != NULL ? trial->data : "",
           roster.count > 0 ? "" : " left out: too large for this machine");
    if (roster.count == 0)
        return;
    check_and_time(roster.list, roster.count, roster.problem, trial, &options);
    for (const struct entry *entry = roster.list; entry < roster.list + roster.count; entry++) {
        if (!entry->verdict.right && !is_aside(&entry->contender))
            errx(FOUND_WRONG, "%s is wrong: %s", entry->contender.name, entry->verdict.why);
        if (!has_faster_call(&roster, entry))
            print_csv_row(is_aside(&entry->contender) ? asides : to, entry, roster.problem, trial,
                          commit, cccl_version());
    }
}

static FILE *open_timings(const struct roster *roster, const char *suffix)
{
    FILE *const sheet = open_sheet(roster->problem->name, suffix);
    print_csv_header(sheet);
    return sheet;
}

static void time_roster(const struct roster *roster, struct trials trials, const char *suffix)
{
    FILE *const sheet = open_timings(roster, suffix), *asides = NULL;
    for (size_t i = 0; i < roster->count && asides == NULL; i++)
        if (is_aside(&roster->list[i].contender))
            asides = open_timings(roster, text_of("%s-asides", suffix).s);
    for (size_t i = 0; i < trials.count; i++)
        time_trial(roster, &trials.list[i], sheet, asides);
    close_sheet(sheet);
    if (asides != NULL)
        close_sheet(asides);
}

void time_problem(const struct problem *problem)
{
    const struct roster roster = contenders_for(problem);
    for (const struct entry *entry = roster.list; entry < roster.list + roster.count; entry++)
        if (entry->contender.step != NULL && lacks_clusters(entry->contender.step))
            printf("%s " NEEDS_CLUSTERS ", so it is left out\n", entry->contender.name);
    const struct step *const first = roster.list[0].contender.step;
    if (first != NULL && first->cooperative && !device.cooperative)
        printf("%s is left out: %s cannot launch cooperatively\n", problem->name, device.name);
    else
        time_roster(&roster, problem->benched, "");
}

// Only the steps that the problem names: a baseline could take seconds on some shapes.
void time_random_shapes(const struct problem *problem, uint64_t seed)
{
    struct roster roster = {.problem = problem};
    for (size_t i = 0; i < COUNT(problem->on_random_shapes) && problem->on_random_shapes[i]; i++) {
        const struct contender named = find_program(problem->on_random_shapes[i]);
        if (named.step != NULL && named.step->problem == problem)
            enter(&roster, named);
    }
    if (roster.count == 0)
        return;
    enter_peers_and_floor(&roster);
    struct trial shapes[RANDOM_SHAPES];
    draw_shapes(shapes, seed, problem->matrix);
    for (size_t s = 0; s < RANDOM_SHAPES; s++) // the kinds of data take turns
        shapes[s].data = problem->benched.list[s % problem->benched.count].data;
    time_roster(&roster, (struct trials)TRIALS(shapes), "-random");
}

// Step 05 at each block size with a full grid, and at its own block size with other grids.
void time_grids(void)
{
    static const struct trial sizes[] = {{.rows = 1, .cols = 1 << 20},
                                         {.rows = 1, .cols = 1 << 26}};
    static const unsigned blocks_per_sm[] = {1, 2, 3, 4, 6, 8, 9, 12, 16, 32, 64, 256};
    const struct contender step05 = find_program("step05");
    if (step05.step == NULL)
        return;

    struct roster roster = {.problem = &dot_problem};
    for (unsigned block = 64; block <= MAX_BLOCK; block *= 2)
        enter(&roster, step05)->launch.block = block;
    time_roster(&roster, (struct trials)TRIALS(sizes), "-block");

    roster.count = 0;
    for (size_t i = 0; i < COUNT(blocks_per_sm); i++)
        enter(&roster, step05)->launch.blocks_per_sm = blocks_per_sm[i];
    time_roster(&roster, (struct trials)TRIALS(sizes), "-grid");
}

// Step 09 on a round n, an odd n, and misaligned pointers with equal and unequal offsets.
void time_awkward_inputs(void)
{
    static const struct trial trials[] = {
        {.rows = 1, .cols = 1 << 28},
        {.rows = 1, .cols = (1 << 28) - 3},
        {.rows = 1, .cols = 1 << 28, .offset_a = 1, .offset_b = 1},
        {.rows = 1, .cols = 1 << 28, .offset_a = 1, .offset_b = 2},
    };
    const struct roster roster = {
        &dot_problem, {{.contender = find_program("step09")}, {.contender = FLOOR}}, 2};
    time_roster(&roster, (struct trials)TRIALS(trials), "-awkward");
}
