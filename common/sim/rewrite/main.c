// The rewriter, as common/sim/compile calls it. It reads preprocessed CUDA from standard input.
//
//   rewrite [--fast] [--relaxed] [LINE...]       writes C++ to standard output
//   rewrite [--relaxed] --inspect CHECKED.s [FAST.s]   checks and completes what that compiled to
//
// Each LINE of the main file has an #if that tests __CUDA_ARCH__. LINE! is wrong in a kernel too.
#include "rewrite.h"

bool is_fast, is_relaxed;
static bool refused;

static void say(const char *file, long line, const char *severity, const char *what)
{
    fprintf(stderr, "%.*s:%ld: %s: %s\n", (int)strlen(file) - 2, file + 1, line, severity, what);
}

void refuse(const struct token *at, const char *why)
{
    say(at->file ? at->file : users_files.items[0], at->line, "error", why);
    refused = true;
}

void lacks(const struct token *at, const char *feature)
{
    refuse(at, words("unsupported: the simulator does not have %s", feature));
}

static bool may_run_on_host(long line)
{
    for (struct token *t = tokens; *t->text; t++)
        if (is(t - 1, ")|const|noexcept {") && same(t->file, users_files.items[0]) &&
            t->side != DEVICE && t->line < line && partner(t)->line > line)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    char **word = argv + 1;
    word += is_fast = argc > 1 && same(*word, "--fast");
    word += is_relaxed = *word && same(*word, "--relaxed");
    read_tokens(read_all(stdin));
    const char *ending = rewrite();
    if (*word && same(*word, "--inspect")) {
        inspect_assembly(word[1], word[2]);
        return refused || fflush(NULL) != 0;
    }
    for (; *word; word++)
        if (strchr(*word, '!') || may_run_on_host(atol(*word)))
            say(users_files.items[0], atol(*word), "warning",
                "the simulator defines __CUDA_ARCH__ in host code too, so both take the same "
                "branch");
    write_tokens();
    puts(ending);
    return refused || fflush(stdout) != 0;
}
