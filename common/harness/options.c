// The command line of a step: how it is read, and how a trial is written back as one.
#include "trial.h"

#include <getopt.h>
#include <inttypes.h>

enum scope { ALL, VECTORS, MATRICES, TOP_K, ATTENTION };

// Where an option's value goes. A setting is an unsigned field of the trial, where 0 is "the
// usual".
#define FLAG(field) IS_FLAG, offsetof(struct options, field), "", 0, 0
#define TEXT(field, value) IS_TEXT, offsetof(struct options, field), value, 0, 0
#define SIZE(field, most) IS_SIZE, offsetof(struct options, field), "N", 0, most
#define SETTING(field, least, most) IS_SETTING, offsetof(struct trial, field), "N", least, most

static const struct known {
    const char *name;
    enum scope scope;
    enum { IS_FLAG, IS_TEXT, IS_SIZE, IS_SETTING } kind;
    size_t offset;
    const char *value;
    uint64_t least, most;
    const char *help;
} known[] = {
    {"n", VECTORS, SIZE(trial.cols, SIZE_MAX), "one length: 2500, 1e6, 2^20 or 1,000,000"},
    {"rows", MATRICES, SIZE(trial.rows, SIZE_MAX), "one shape, together with --cols"},
    {"cols", MATRICES, SIZE(trial.cols, SIZE_MAX), "one shape, together with --rows"},
    {"k", TOP_K, SETTING(k, 1, UINT32_MAX), "how many elements to find"},
    {"heads", ATTENTION, SETTING(heads.queries, 1, 1024),
     "query heads; a row is a sequence, and a column is a key"},
    {"key-heads", ATTENTION, SETTING(heads.keys, 1, 1024), "key heads, together with --heads"},
    {"dimension", ATTENTION, SETTING(heads.dimension, 1, 1024), "elements per head: 64 or 128"},
    {"data", ALL, TEXT(trial.data, "NAME"), "measure on this kind of data"},
    {"block", ALL, SETTING(block, 1, MAX_BLOCK), "threads per block"},
    {"sms", ALL, SETTING(sms, 1, 1024), "size the grid as if the GPU had N multiprocessors"},
    {"blocks-per-sm", ALL, SETTING(blocks_per_sm, 1, 65536), "launch N blocks per multiprocessor"},
    {"offset-a", ALL, SETTING(offset_a, 0, 31), "misalign the first input by N elements"},
    {"offset-b", ALL, SETTING(offset_b, 0, 31), "the same for the second input"},
    {"seed", ALL, SIZE(seed, UINT64_MAX), "the seed for the random data"},
    {"check", ALL, FLAG(check_only), "check, and measure nothing"},
    {"csv", ALL, FLAG(csv), "measurements as CSV; all else goes to standard error"},
    {"warm", ALL, FLAG(warm), "GPU: time on inputs that may still be in the cache"},
    {"sanitize", ALL, FLAG(sanitize), "GPU: leave memory unfilled, for compute-sanitizer"},
    {"profile", ALL, FLAG(profile), "GPU: make one call, for ncu --profile-from-start off"},
    {"lines", ALL, FLAG(lines), "simulator: counts for each source line"},
    {"reverse", ALL, FLAG(reverse), "simulator: start with the blocks in reverse order"},
    {"trace", ALL, TEXT(trace, "FILE"), "simulator: write one block's accesses to FILE"},
    {"trace-block", ALL, SIZE(trace_block, INT32_MAX), "simulator: that block (default 0)"},
    {"help", ALL, IS_FLAG, .value = "", .help = "this list"},
};

// The places in that list of those that need more than storing.
enum { N, ROWS, COLS, KEYS = COUNT(known), HELP = KEYS - 1 };

static unsigned *setting(const struct trial *trial, const struct known *option)
{
    return (unsigned *)((const char *)trial + option->offset);
}

struct trial launched_as(struct trial trial, const struct trial *launch)
{
    for (const struct known *option = known; option < known + KEYS; option++)
        if (option->kind == IS_SETTING && *setting(&trial, option) == 0)
            *setting(&trial, option) = *setting(launch, option);
    trial.data = trial.data != NULL ? trial.data : launch->data;
    return trial;
}

struct text settings_text(const struct trial *trial)
{
    struct text text = {""};
    for (const struct known *option = known; option < known + KEYS; option++)
        if (option->kind == IS_SETTING && *setting(trial, option) != 0)
            text = text_of("%s --%s %u", text.s, option->name, *setting(trial, option));
    return text;
}

struct text trial_arguments(const struct step *step, const struct trial *trial,
                            const struct options *options)
{
    return text_of(
        "%s %zu%s%s", step->problem->matrix ? text_of(" --rows %zu --cols", trial->rows).s : " --n",
        trial->cols, settings_text(trial).s,
        options->seed != DEFAULT_SEED ? text_of(" --seed %" PRIu64, options->seed).s : "");
}

// NULL if the option applies to the problem.
static const char *objection(const struct known *option, const struct problem *problem)
{
    const char *const by_scope[] = {
        [VECTORS] = problem->matrix ? "does not apply here; use --rows and --cols" : NULL,
        [MATRICES] = !problem->matrix ? "does not apply here; use --n" : NULL,
        [TOP_K] = problem->max_k == 0 ? "applies only to top-k" : NULL,
        [ATTENTION] = problem->usual_heads.keys == 0 ? "applies only to attention" : NULL};
    return by_scope[option->scope];
}

static void print_data_names(FILE *to, const struct problem *problem)
{
    for (unsigned data = 0; data < data_count(problem); data++)
        fprintf(to, "%s'%s'", data > 0 ? ", " : "", problem->data[data]);
    fprintf(to, ".\n");
}

static void print_help(const char *program, const struct step *step)
{
    printf("Usage: %s [options]\n%s. Checks itself, then measures itself.\n\n", program,
           step->title);
    for (const struct known *option = known; option < known + KEYS; option++)
        if (objection(option, step->problem) == NULL)
            printf("  %-19s %s\n", text_of("--%s %s", option->name, option->value).s, option->help);
    printf("\nThe block size is %u, and may be %s.\n", step->block, block_rule_text(step).s);
    printf("The kinds of data are ");
    print_data_names(stdout, step->problem);
    printf("Exit status: 0 right, 1 a wrong answer or a fault, 2 could not run.\n");
}

// Leaves in given[key] the text of each option on the command line: "" if it takes none.
static void read_arguments(int argc, char **argv, const char *given[KEYS])
{
    struct option table[KEYS + 1] = {{0}};
    for (int key = 0; key < KEYS; key++)
        table[key] = (struct option){known[key].name, known[key].kind != IS_FLAG, NULL, key};

    for (;;) {
        const char *const word = argv[optind];
        const int key = getopt_long_only(argc, argv, "+:", table, NULL);
        if (key == -1)
            break;
        if (key == ':')
            errx(CANNOT_RUN, "%s needs a value after it; see %s --help", word, argv[0]);
        if (key == '?')
            errx(CANNOT_RUN, "unknown option '%s'; see %s --help", word, argv[0]);
        given[key] = optarg != NULL ? optarg : "";
    }
    if (optind < argc)
        errx(CANNOT_RUN, "'%s' belongs to no option; see %s --help", argv[optind], argv[0]);
}

static void store(struct options *options, const struct known *option, const char *text,
                  const struct problem *problem)
{
    const struct text lead = text_of("--%s ", option->name);
    void *const field = (char *)options + option->offset;
    if (objection(option, problem) != NULL)
        errx(CANNOT_RUN, "%s%s", lead.s, objection(option, problem));
    if (option->kind == IS_FLAG)
        *(bool *)field = true;
    else if (option->kind == IS_TEXT)
        *(const char **)field = text;
    else if (option->kind == IS_SIZE)
        *(uint64_t *)field = read_number(lead.s, text, 0, option->most);
    else
        *setting(&options->trial, option) = (unsigned)read_number(
            lead.s, text, option->least, option->scope == TOP_K ? problem->max_k : option->most);
}

struct options parse_options(int argc, char **argv, const struct step *step)
{
    const char *given[KEYS] = {0};
    read_arguments(argc, argv, given);
    if (given[HELP]) {
        print_help(argv[0], step);
        exit(ALL_RIGHT);
    }
    struct options options = {argv[0], given[N] || given[COLS], {.rows = 1}, .seed = DEFAULT_SEED};
    for (size_t key = 0; key < KEYS; key++)
        if (given[key])
            store(&options, &known[key], given[key], step->problem);
    options.check_only |= options.sanitize;

    const struct trial *const trial = &options.trial;
    const struct heads heads = trial->heads;
    if (!given[ROWS] != !given[COLS])
        errx(CANNOT_RUN, "a shape needs both --rows and --cols");
    if (!heads.queries != !heads.keys || (heads.keys && heads.queries % heads.keys))
        errx(CANNOT_RUN, "give both --heads and --key-heads, the first a multiple of the second");
    if (heads.dimension && heads.dimension != 64 && heads.dimension != 128)
        errx(CANNOT_RUN, "this step cannot use --dimension %u; use 64 or 128", heads.dimension);
    if (trial->block && !accepts_block(step, trial->block))
        errx(CANNOT_RUN, "this step cannot use --block %u; use %s", trial->block,
             block_rule_text(step).s);
    if (data_of(step->problem, trial) == data_count(step->problem)) {
        fprintf(stderr, "%s: there is no --data '%s'; use one of ", argv[0], trial->data);
        print_data_names(stderr, step->problem);
        exit(CANNOT_RUN);
    }
    return options;
}
