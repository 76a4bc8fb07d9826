// The simulator as a device.
#include "harness/device.h"
#include "settings.h"

struct device device = {
    .name = "the CPU simulator",
    .simulated = true,
    .watches_memory = true,
    .cooperative = true,
    .sms = SIM_SMS,
    .threads_per_sm = SIM_THREADS_PER_SM,
    .blocks_per_sm = SIM_BLOCKS_PER_SM,
};

static bool start_reversed;
struct sim_settings sim_settings = {.strict = true, .stop_at_limit = true};

void device_open(const struct options *options)
{
    if (options->warm)
        errx(CANNOT_RUN, "--warm is about a GPU's cache, and the simulator has none; leave it out");
    if (options->profile)
        errx(CANNOT_RUN, "--profile needs a GPU; the simulator has --lines");
    start_reversed = options->reverse;
    device.clusters = sim_offers_clusters();
}

size_t device_free_bytes(void)
{
    return sim_free_bytes();
}

void *device_alloc(size_t bytes, size_t offset, size_t element, const char *name)
{
    void *const memory = sim_alloc(bytes, offset, element, name);
    if (memory == NULL)
        errx(CANNOT_RUN, "the simulator has no memory for '%s'; choose a smaller size", name);
    return memory;
}

void device_free(void *memory)
{
    sim_free(memory);
}

void device_write(void *memory, const void *host, size_t bytes)
{
    sim_write(memory, host, bytes);
}

void device_read(void *host, const void *memory, size_t bytes)
{
    memcpy(host, memory, bytes);
}

void device_copy(void *to, const void *from, size_t bytes)
{
    sim_write(to, from, bytes);
}

void device_fill(void *memory, int byte, size_t bytes)
{
    void *const host = host_alloc(bytes);
    sim_write(memory, memset(host, byte, bytes), bytes);
    free(host);
}

const char *device_run(const struct step *step, const struct job *job, struct conditions how)
{
    sim_settings.reverse = how.reverse != start_reversed;
    sim_settings.quiet = how.quiet;
    sim_settings.most_work = how.most_work;
    sim_settings.sms = job->sms < SIM_MOST_SMS ? job->sms : SIM_MOST_SMS;
    sim_configure(&sim_settings);
    if (how.repeats_faults)
        sim_forget_reports();
    sim_reset();
    step->run(job);
    if (sim_counts().errors > 0 && job->sms > SIM_MOST_SMS)
        errx(CANNOT_RUN, "the simulator has at most %d multiprocessors; choose a smaller --sms",
             SIM_MOST_SMS);
    if (sim_counts().errors > 0)
        return "the simulator found the fault above";
    return sim_counts().stopped ? TOO_MUCH_WORK : NULL;
}
