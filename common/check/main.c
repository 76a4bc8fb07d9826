// The checker of `make check`. Make's variables come as CHECK_PROBLEM and so on.
//
// Linked without a user's function, it answers common/check/run's questions:
//   check                       lists the problems
//   check ours|library          prints the programs or the peers that it is measured beside
//   check open|typed            prints the head of the function that holds CALL
//   check kernel|function NAME  prints how to write a CALL of that
#include "checker.h"

enum { DOES_NOT_FIT = 3 }; // an exit status, for common/check/run

struct check_function check_find(void) __attribute__((weak)); // common/check/run writes this

const char *setting(const char *name)
{
    const char *const text = getenv(text_of("CHECK_%s", name).s);
    return text != NULL && *text != '\0' ? text : NULL;
}

static size_t number(const char *name, size_t usual, size_t least, size_t most)
{
    return setting(name) != NULL ? read_number(words("%s=", name), setting(name), least, most)
                                 : usual;
}

// RMS_norm and rmsnorm both name rms-norm.
static const struct task *choose_task(const char *name)
{
    for (const struct task *task = tasks; task->name != NULL && name != NULL; task++)
        if (strcasecmp(replaced(task->name, "-", ""), replaced(name, "[-_[:space:]]", "")) == 0)
            return task;
    const bool only_asks = name == NULL && setting("FILE") == NULL;
    FILE *const to = only_asks ? stdout : stderr;
    if (name != NULL)
        fprintf(to, "There is no problem '%s'. ", name);
    fprintf(to, "Name a file and one of these problems: make check FILE=my.cu PROBLEM=softmax\n\n");
    for (const struct task *task = tasks; task->name != NULL; task++)
        fprintf(to, "%-14s %s\n%14s (%s)%s\n", task->name, task->what, "", task->names,
                is_among("rows?", task->names) ? "; with rows, cols in place of n" : "");
    fprintf(to, "\nThe names are those for CALL=, and ? marks one that may be left out. See "
                "docs/check.md.\n");
    exit(only_asks ? ALL_RIGHT : CANNOT_RUN);
}

static enum check_type choose_type(const char *name)
{
    for (enum check_type type = CHECK_FLOAT; type < CHECK_TYPES && name != NULL; type++)
        if (same(name, types[type].name) || same(name, types[type].in_cuda))
            return type;
    if (name != NULL)
        die("there is no TYPE=%s; use float, double, half, bf16 or int", name);
    return CHECK_NONE;
}

static struct reading read_settings(const struct task *task)
{
    const size_t most = 1u << 30;
    limits = (struct limits){number("MAX_N", SIZE_MAX, 1, SIZE_MAX),
                             number("MAX_ROWS", SIZE_MAX, 1, SIZE_MAX),
                             number("MAX_COLS", SIZE_MAX, 1, SIZE_MAX),
                             number("MULTIPLE_OF", 1, 1, 1 << 20),
                             setting("N") || setting("COLS") || setting("ROWS"),
                             number("ROWS", 1, 1, most),
                             number(setting("N") != NULL ? "N" : "COLS", 1024, 0, most)};
    if (task->b == KEYS && limits.n > 1 << 20) // each score takes a dot product
        limits.n = 1 << 20;
    if (limits.multiple > limits.cols || limits.multiple > limits.n)
        die("no size is within these limits: MULTIPLE_OF is more than the maximum");
    if (limits.one_rows * limits.one_cols > most)
        die("ROWS times COLS may be at most %s", grouped(most).s);

    char *end;
    struct reading blank = {task, .type[IN] = choose_type(setting("TYPE")),
                            .eps = strtod(setting("EPS") != NULL ? setting("EPS") : "1e-5", &end)};
    if (!(blank.eps >= 0 && blank.eps <= 1) || end[strspn(end, "f \r")] != '\0')
        die("EPS='%s' is not a number from 0 to 1, such as 1e-5", setting("EPS"));
    blank.k = (unsigned)number(setting("BINS") != NULL ? "BINS" : "K", 0, 1,
                               task->base->max_k != 0 ? task->base->max_k : 1 << 20);
    return blank;
}

int main(int argc, char **argv)
{
    struct reading blank = read_settings(choose_task(setting("PROBLEM")));
    const bool is_strict = number("STRICT", 0, 0, 1) == 1;
    if (argc > 2)
        print_call_help(blank.task, argv[2], same(argv[1], "kernel"));
    else if (argc > 1 && is_among(argv[1], "open typed"))
        print_call_head(&blank, same(argv[1], "typed"));
    else if (argc > 1)
        puts(same(argv[1], "ours") ? blank.task->ours
             : blank.task->library ? blank.task->library
                                   : "");
    if (check_find == NULL)
        return ALL_RIGHT;

    blank.function = check_find();
    const size_t count = find_readings(blank);
    if (count == 0)
        return DOES_NOT_FIT;
    choose_reading(count);
    if (limits.one_rows > 1 && !posed_problem.matrix)
        die("this function takes one vector: use N=, not ROWS=");
    printf("Called %s", setting("CALL") != NULL ? words("%s, ", setting("CALL")) : "");
    print_reading(&posed);
    printf(".\n");
    const bool profiles = setting("PROFILER") != NULL;
    if (!profiles)
        search();
    const enum status status =
        profiles && call_for_profiler() ? ALL_RIGHT : give_verdict(is_strict);
    end_worker();
    return (int)status;
}
