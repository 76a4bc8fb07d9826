// confine SECONDS MEGABYTES LOG COMMAND...
//
// Runs COMMAND in the current folder, within limits and with few rights, and leaves none of its
// processes behind. Its output goes to LOG. Prints how it ended: "exit N", or else a phrase.
//
// SECONDS counts time on a CPU and time asleep, but not time spent waiting for a CPU, so a
// loaded machine stops the same programs as an idle one.
#include "confine.h"

#include <sys/select.h>

enum { TICK_US = 10000, MAX_OUTPUT_MB = 1, FAILED = 2, NOT_FOUND = 127 };

struct run {
    unsigned long seconds, megabytes; // the limits
    pid_t child;
    int output, log;
    size_t printed;
    double asleep;
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    interrupted = number;
}

static _Noreturn void become(char **command, int output)
{
    // A session of its own has no terminal, and its kill(0, ...) reaches only itself.
    if (setsid() < 0 || !freopen("/dev/null", "r", stdin) || dup2(output, STDOUT_FILENO) < 0 ||
        dup2(output, STDERR_FILENO) < 0)
        err(FAILED, "cannot start %s", command[0]);
    close(output);
    give_up_rights();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execvp(command[0], command);
    err(NOT_FOUND, "%s", command[0]);
}

static void start(struct run *run, char **command)
{
    int ends[2];
    if (pipe(ends) != 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0 || (run->child = fork()) < 0)
        err(FAILED, "cannot start %s", command[0]);
    if (run->child == 0) {
        close(ends[0]);
        become(command, ends[1]);
    }
    run->output = ends[0]; // the other end stays open here too, so the pipe never ends
}

static bool printed_too_much(const struct run *run)
{
    return run->printed > (size_t)MAX_OUTPUT_MB << 20;
}

static void copy_output(struct run *run)
{
    char chunk[1 << 16];
    ssize_t bytes;
    while (!printed_too_much(run) && (bytes = read(run->output, chunk, sizeof chunk)) > 0) {
        if (write(run->log, chunk, (size_t)bytes) != bytes) {
            family_kill();
            err(FAILED, "cannot write the log");
        }
        run->printed += (size_t)bytes;
    }
}

// Waits for output or for one tick. Returns the seconds waited, but no more than were asked for.
static double wait_a_tick(const struct run *run)
{
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(run->output, &readable);
    struct timeval left = {.tv_usec = TICK_US}; // Linux counts it down
    select(run->output + 1, &readable, NULL, NULL, &left);
    return 1e-6 * (double)(TICK_US - left.tv_usec);
}

// Says which limit was passed, if one was.
static bool passed_a_limit(const struct run *run, const struct usage *usage)
{
    if (printed_too_much(run))
        printf("printed more than %d MB\n", MAX_OUTPUT_MB);
    else if (usage->processes > MAX_PROCESSES)
        printf("started more than %d processes\n", MAX_PROCESSES);
    else if (usage->resident_bytes >> 20 >= run->megabytes)
        printf("used more than %lu MB of memory\n", run->megabytes);
    else if (usage->cpu_seconds + run->asleep > (double)run->seconds)
        printf("had not ended after %lu s\n", run->seconds);
    else
        return false;
    return true;
}

static void watch(struct run *run)
{
    while (!interrupted) {
        const double waited = wait_a_tick(run);
        int status;
        const bool ended = waitpid(run->child, &status, WNOHANG) > 0;
        copy_output(run);
        const struct usage usage = family_usage();
        if (!usage.awake)
            run->asleep += waited;
        if (passed_a_limit(run, &usage))
            return;
        if (!ended)
            continue;
        if (WIFEXITED(status))
            printf("exit %d\n", WEXITSTATUS(status));
        else
            printf("crashed (%s)\n", strsignal(WTERMSIG(status)));
        return;
    }
}

int main(int argc, char **argv)
{
    if (argc < 5)
        errx(FAILED, "usage: confine SECONDS MEGABYTES LOG COMMAND...");
    // As a subreaper, this process keeps orphans in its family.
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || access("/proc/thread-self/children", R_OK) != 0)
        errx(FAILED, "needs Linux with /proc/PID/task/TID/children");
    struct run run = {
        .seconds = strtoul(argv[1], NULL, 10),
        .megabytes = strtoul(argv[2], NULL, 10),
        .log = open(argv[3], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
    };
    if (run.log < 0)
        err(FAILED, "%s", argv[3]);

    signal(SIGHUP, note_interrupt);
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    start(&run, &argv[4]);
    watch(&run);
    family_kill();
    return interrupted ? FAILED : 0;
}
