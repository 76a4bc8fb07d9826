// The calls that test code which we did not write. They adapt to the launches that it makes.
#include "plan.h"

enum {
    MOST_SMALL = 1 << 16,
    MOST_REPEATED = 600,        // elements, in a trial that gets a second call
    MOST_CERTAIN = 20000,       // elements, in a trial that is never left out for its cost
    MOST_LARGE = 2200000,       // elements: 2100 blocks of 1024, within a grader's memory
    PAST_16_BITS = 150001,      // even if only 45% of the elements are counted
    PAST_SHARED_MEMORY = 13001, // floats
    PAST_GRID_Y = 65537,
    MANY_SMS = 33,  // they hold more than 1024 small blocks
    MOST_TRIPS = 16 // of an unrolled loop
};

// A trial is left out if the step has a choice of block sizes, and that is not among them.
static const struct trial vectors[] = {
    {1, 0, .block = 0},     {1, 1, .block = 0},       {1, 5, .block = 2},
    {1, 33, .block = 0},    {1, 35, .block = 1},      {1, 37, .block = 8},
    {1, 70, .block = 32},   {1, 200, .block = 96},    {1, 257, .offset_a = 1},
    {1, 512, .block = 0},   {1, 1025, .block = 1024}, {1, 2500, .sms = 1, .blocks_per_sm = 3},
    {1, 2100, .block = 1},  // more blocks than any block has threads
    {1, 4200, .block = 64}, // more blocks than a block has threads
};

static const struct trial matrices[] = {
    {0, 5, .block = 0},
    {5, 0, .block = 0},
    {1, 1, .block = 0},
    {3, 33, .offset_a = 1},
    {4, 32, .offset_a = 1, .offset_b = 1}, // a length that suits float4s, at a start that does not
    {2, 100, .block = 96},
    {35, 29, .block = 64, .sms = 1, .blocks_per_sm = 3}, // more rows than resident blocks
};

struct planner {
    const struct step *step;
    call_maker *call;
    uint64_t allowance;
    uint64_t on_remainders; // the work spent on them so far
    bool large, is_over;
};

static struct effort make(struct planner *p, struct planned call)
{
    call.large = p->large;
    if (call.trial.data == NULL)
        call.trial.data = p->step->problem->data[0];
    if (p->step->accepts == FIXED_BLOCK)
        call.trial.block = 0;
    if (p->is_over || obstacle(p->step, &call.trial).s[0] != '\0')
        return (struct effort){.is_last = p->is_over};
    const struct effort effort = p->call(&call);
    p->is_over = effort.is_last || (call.most_work != 0 && effort.work > call.most_work);
    return effort;
}

static void add_small(struct plan *plan, const struct step *step, struct trials trials,
                      const struct trial *launch)
{
    for (size_t i = 0; i < trials.count; i++) {
        const struct trial trial = trials.list[i];
        const bool suits = step->accepts == FIXED_BLOCK || accepts_block(step, trial.block);
        if (trial.block == 0 || (launch->block == 0 && suits))
            add_to_plan(plan, launched_as(trial, launch));
    }
}

static struct plan small_trials(const struct step *step, const struct options *options)
{
    if (options->one_shape)
        return plan_checks(step, options);
    const struct trials usual[] = {TRIALS(vectors), TRIALS(matrices)};
    struct plan plan = {.count = 0};
    add_small(&plan, step, usual[step->problem->matrix], &options->trial);
    add_small(&plan, step, step->problem->checked, &options->trial);
    while (elements(plan.list[plan.count - 1]) > MOST_SMALL)
        plan.count--;
    return plan;
}

// Every shape comes on the first kind of data before any on the others. So a wrong index is not
// blamed on hard data.
void make_small_calls(const struct step *step, const struct options *options, call_maker *call)
{
    struct planner p = {step, call, .large = false};
    struct plan plan = small_trials(step, options);
    const unsigned kinds = data_count(step->problem);
    for (size_t i = 0; i < plan.count; i++) {
        plan.list[i].data = NULL;
        make(&p, (struct planned){.trial = plan.list[i]});
    }
    for (size_t i = 0; i < plan.count; i++)
        for (unsigned turn = 1; turn < kinds || turn == 1; turn++) {
            struct trial trial = plan.list[i];
            trial.data = step->problem->data[turn % kinds];
            make(&p, (struct planned){trial, .reverse = turn % 2 == 1});
        }
    for (size_t i = 0; i < plan.count && elements(plan.list[i]) <= MOST_REPEATED; i++) {
        make(&p, (struct planned){.trial = plan.list[i]});
        make(&p, (struct planned){plan.list[i], .again = true,
                                  .note = "This was a second call, with new values in the same "
                                          "buffers. Keep nothing from one call to the next."});
    }
}

// Small blocks make many blocks and many trips cheap.
static unsigned smallest_block(const struct step *step, unsigned least)
{
    while (step->accepts != FIXED_BLOCK && !accepts_block(step, least))
        least++;
    return least;
}

// When `threads` threads stride over a length of t + 1/2 times their number, half of them make t
// trips and half make t + 1. So the odd t give every remainder of an unrolled loop. The length goes
// to the side of `trial` that is 0.
static void try_remainders(struct planner *p, struct trial trial, size_t threads, size_t longest)
{
    for (size_t t = 1; t < MOST_TRIPS && threads > 0; t += threads == 1 ? 1 : 2) {
        const size_t length = t * threads + threads / 2;
        struct planned call = {trial,
                               .note = "This size tests what is left after an unrolled loop."};
        *(trial.rows == 0 ? &call.trial.rows : &call.trial.cols) = length;
        call.most_work = elements(call.trial) > MOST_CERTAIN ? p->allowance : 0;
        if (length <= longest && p->on_remainders < p->allowance / 4)
            p->on_remainders += make(p, call).work;
    }
}

// With one element per load, and with 16 bytes.
static void try_loads(struct planner *p, struct trial trial, size_t threads)
{
    const size_t wide = 16 / p->step->problem->element;
    try_remainders(p, trial, threads, MOST_LARGE);
    if (wide > 1)
        try_remainders(p, trial, threads * wide, MOST_LARGE);
}

// Makes n grow until the last kernel has more than 2048 partial results to combine: two for each
// thread of the largest block. A grid that stops growing has a loop, whose remainders then come.
static void try_many_blocks(struct planner *p)
{
    enum { ENOUGH = 2048, AIM = 2100, AT_LEAST = 1040 };
    const unsigned block = smallest_block(p->step, p->step->accepts == FIXED_BLOCK ? WARP : 1);
    struct planned call = {{1, block == 1 ? PAST_GRID_Y : AIM * block + 1, block, .sms = MANY_SMS},
                           .note = "This size needs many blocks, or many trips of a loop."};
    const struct job job = job_for(p->step, &call.trial);
    struct effort last = make(p, call);
    while (last.blocks > 0 && last.blocks <= ENOUGH && last.blocks != job.sms * job.blocks_per_sm) {
        const size_t n = call.trial.cols, per_block = n / (last.blocks - (last.blocks > 1)) + 1;
        const bool is_dear = last.work / n * per_block * AIM > p->allowance / 2;
        const size_t wanted = per_block * (is_dear ? AT_LEAST : AIM);
        call.trial.cols = wanted < MOST_LARGE ? wanted : MOST_LARGE;
        if (call.trial.cols <= n || last.work / n * call.trial.cols > p->allowance)
            return;
        call.most_work = p->allowance;
        const uint64_t before = last.blocks;
        last = make(p, call);
        if (last.blocks == before) {
            call.trial.sms = call.trial.blocks_per_sm = 1;
            last = make(p, call);
            try_loads(p, call.trial, last.blocks * last.block_size);
            return;
        }
    }
}

// The kind of data that has the most segments at this size, or the fewest.
static struct trial with_segments(const struct problem *problem, struct trial trial, bool most)
{
    unsigned best = 0;
    for (unsigned data = 1; data < data_count(problem); data++)
        if ((problem->segments(trial.cols, data) > problem->segments(trial.cols, best)) == most)
            best = data;
    trial.data = problem->data[best];
    return trial;
}

static void try_segments(struct planner *p, unsigned block)
{
    const struct problem *const problem = p->step->problem;
    const struct trial one_block = {1, PAST_16_BITS, block, .sms = 1, .blocks_per_sm = 1};
    make(p, (struct planned){with_segments(problem, one_block, false), .most_work = p->allowance,
                             .note = "A segment may have more elements than 16 bits can count."});
    make(p,
         (struct planned){with_segments(problem, (struct trial){1, 270001, .block = block}, true),
                          .most_work = p->allowance,
                          .note = "There may be more segments than shared memory holds."});
}

static void try_vectors(struct planner *p)
{
    enum { TRIPS = 400, MOST_FOR_PARTIALS = 1 << 15 };
    const unsigned block = smallest_block(p->step, WARP), tiny = smallest_block(p->step, 2);
    const struct trial one_block = {1, TRIPS * block + 1, block, .sms = 1, .blocks_per_sm = 1};
    const struct effort seen = make(p, (struct planned){.trial = one_block});
    const size_t threads = seen.blocks * seen.block_size;
    try_loads(p, one_block, threads * MOST_TRIPS <= one_block.cols ? threads : seen.block_size);
    try_remainders(p, (struct trial){1, 0, tiny, .sms = MANY_SMS}, (size_t)tiny * tiny,
                   MOST_FOR_PARTIALS); // in the loop over the blocks' results

    make(p, (struct planned){{1, PAST_16_BITS, .sms = 1, .blocks_per_sm = 1},
                             .reverse = true,
                             .note = "Here a count may pass 16 bits, and the blocks ran last to "
                                     "first, on a GPU that may not hold them all at once."});
    try_many_blocks(p);
    if (p->step->problem->segments != NULL)
        try_segments(p, block);
}

// A call that would take too long is started all the same, since a launch that is too large fails
// at once.
static void try_long_side(struct planner *p, struct trial trial, uint64_t expected_work)
{
    make(p,
         (struct planned){
             trial, .most_work = expected_work <= p->allowance ? p->allowance : p->allowance / 100,
             .note = "A side may be longer than 65,535, the limit of a grid's y and of 16 bits."});
}

static void try_matrices(struct planner *p)
{
    enum { MANY = 1040 };
    const unsigned block = smallest_block(p->step, WARP);
    const struct effort tall =
        make(p, (struct planned){{MANY, 2, .block = block}, .reverse = true});
    const struct effort wide =
        make(p, (struct planned){.trial = {1, PAST_SHARED_MEMORY, .block = block}});

    // A line may be shared by one thread, by a few warps' lanes, by a warp or by a block.
    const size_t sharers[] = {1, 8, WARP, wide.block_size > WARP ? wide.block_size : 0};
    for (size_t i = 0; i < COUNT(sharers); i++)
        try_loads(p, (struct trial){2, 0, block, .sms = 1, .blocks_per_sm = 1}, sharers[i]);
    for (size_t i = 0; i + 1 < COUNT(sharers); i++)
        try_remainders(p, (struct trial){0, 2, block, .sms = 1, .blocks_per_sm = 1}, sharers[i],
                       MOST_LARGE);

    const struct trial many_rows = {PAST_GRID_Y, 2, .block = block};
    const uint64_t for_rows = tall.work * PAST_GRID_Y / MANY;
    const uint64_t for_cols = wide.work * PAST_16_BITS / PAST_SHARED_MEMORY;
    if (for_rows <= for_cols)
        try_long_side(p, many_rows, for_rows);
    try_long_side(p, (struct trial){1, PAST_16_BITS, .block = block}, for_cols);
    if (for_rows > for_cols)
        try_long_side(p, many_rows, for_rows);
}

void make_large_calls(const struct step *step, call_maker *call, uint64_t allowance)
{
    struct planner p = {step, call, allowance, .large = true};
    (step->problem->matrix ? try_matrices : try_vectors)(&p);
}
