// Walks the tree of this process's descendants, to add up what they use or to end them.
#include "confine.h"

#include <glob.h>

// Calls `visit` on each child of each thread of `parent`.
static void for_children(pid_t parent, void (*visit)(pid_t, struct usage *), struct usage *usage)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", parent);
    glob_t lists;
    if (glob(pattern, GLOB_NOSORT, NULL, &lists) != 0)
        return;
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "r");
        if (!list)
            continue;
        for (pid_t child; fscanf(list, "%d", &child) == 1;)
            visit(child, usage);
        fclose(list);
    }
    globfree(&lists);
}

// The fields are those of proc(5): 3, 14 to 17, and 24.
static void add_usage(pid_t pid, struct usage *usage)
{
    char path[64], line[1024] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);

    const char *after_name = strrchr(line, ')');
    char state;
    double ticks[4];
    size_t pages;
    if (!after_name || sscanf(after_name,
                              ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lf %lf %lf %lf "
                              "%*s %*s %*s %*s %*s %*s %zu",
                              &state, &ticks[0], &ticks[1], &ticks[2], &ticks[3], &pages) != 6)
        return;

    usage->processes++;
    usage->resident_bytes += pages * (size_t)sysconf(_SC_PAGESIZE);
    usage->cpu_seconds +=
        (ticks[0] + ticks[1] + ticks[2] + ticks[3]) / (double)sysconf(_SC_CLK_TCK);
    usage->awake |= state == 'R';
    for_children(pid, add_usage, usage);
}

// With its process group, which Linux signals all at once, however fast it forks.
static void kill_child(pid_t pid, struct usage *killed)
{
    const pid_t group = getpgid(pid);
    if (group > 1 && group != getpgrp())
        kill(-group, SIGKILL);
    kill(pid, SIGKILL);
    killed->processes++;
}

struct usage family_usage(void)
{
    struct usage usage = {0};
    for_children(getpid(), add_usage, &usage);
    return usage;
}

// The children of a dead child become ours, and are met in the next round.
void family_kill(void)
{
    for (;;) {
        struct usage killed = {0};
        for_children(getpid(), kill_child, &killed);
        if (waitpid(-1, NULL, killed.processes ? 0 : WNOHANG) < 0)
            return;
    }
}
