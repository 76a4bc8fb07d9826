// Settings. A harness gives them to sim_configure; any other program has them in its environment.
#include "runtime.h"

#include <wordexp.h>

enum { DEFAULT_MEMORY_MB = 256, QUICK_MEMORY_MB = 2048, MOST_MEMORY_MB = 32768 };

struct sim_settings sim_options = {.sms = SIM_SMS};
bool sim_has_harness;
unsigned sim_most_cluster_blocks;

static bool wants_lines;

void sim_configure(const struct sim_settings *settings)
{
    sim_options = *settings;
    sim_options.sms = MAX(settings->sms, SIM_SMS);
    sim_sampling = EVERY_BLOCK;
    sim_logging = false;
    sim_has_harness = true;
}

void sim_leave(int status)
{
    fflush(NULL);
    _Exit(status);
}

void sim_stop_at_limit(void)
{
    if (!sim_has_harness || sim_options.stop_at_limit)
        sim_leave(2);
}

static size_t number(const char *name, const char *text, size_t least, size_t most)
{
    char *end;
    const unsigned long long value = strtoull(text, &end, 10);
    if (end == text || end[strspn(end, " \t\r\n")] || value < least || value > most)
        sim_give_up("%s must be a whole number from %zu to %zu, not '%s'", name, least, most, text);
    return (size_t)value;
}

static size_t from_environment(const char *name, size_t usual, size_t least, size_t most)
{
    const char *text = getenv(name);
    return text && *text ? number(name, text, least, most) : usual;
}

#define BAD_OPTION                                                                                 \
    "cannot use '%s'. The options are --explain, --lines, --quick, --reverse, --strict, --trace "  \
    "FILE and --trace-block N."

static void read_options(const char *text)
{
    wordexp_t words;
    if (wordexp(text, &words, WRDE_NOCMD) != 0)
        sim_give_up(BAD_OPTION, text);
    for (char **word = words.we_wordv; *word; word++) {
        if (!strcmp(*word, "--lines"))
            wants_lines = true;
        else if (!strcmp(*word, "--quick"))
            sim_sampling = SOME_BLOCKS;
        else if (!strcmp(*word, "--explain"))
            sim_logging = true;
        else if (!strcmp(*word, "--reverse"))
            sim_options.reverse = true;
        else if (!strcmp(*word, "--strict"))
            sim_options.strict = true;
        else if (!strcmp(*word, "--trace") && word[1])
            sim_options.trace = sim_open_trace(*++word);
        else if (!strcmp(*word, "--trace-block") && word[1])
            sim_options.trace_block = number("--trace-block", *++word, 0, UINT32_MAX);
        else
            sim_give_up(BAD_OPTION, *word);
    }
    wordfree(&words);
}

// A program often ends a wrong result with assert or abort.
static void explain_at_abort(int number)
{
    signal(number, SIG_DFL);
    sim_find_lost_inputs(); // NOLINT(bugprone-signal-handler): abort raises it, at a known point
}

// These two run before the program's own constructors, and after its destructors.
__attribute__((constructor(101))) static void start(void)
{
    sim_patience = from_environment("SIM_PATIENCE", 1, 1, 1000000) * PATIENCE_UNIT;
    sim_most_cluster_blocks = (unsigned)from_environment("SIM_CLUSTER_BLOCKS", MOST_CLUSTER_BLOCKS,
                                                         0, MOST_CLUSTER_BLOCKS);
    if (getenv("SIM_OPTIONS"))
        read_options(getenv("SIM_OPTIONS"));
    if (sim_logging)
        signal(SIGABRT, explain_at_abort);
    const size_t usual = sim_sampling == EVERY_BLOCK ? DEFAULT_MEMORY_MB : QUICK_MEMORY_MB;
    sim_memory_limit = from_environment("SIM_MEMORY_MB", usual, 1, MOST_MEMORY_MB) << 20;
}

__attribute__((destructor(101))) static void finish(void)
{
    if (sim_has_harness)
        return;
    if (wants_lines)
        sim_print_lines(stdout);
    fflush(stdout);
    if (sim_sampling == SOME_BLOCKS)
        sim_report_sample();
    if (sim_logging)
        sim_find_lost_inputs();
    if (sim_totals.errors)
        sim_leave(1);
}
