// All that the checks ask of a device. gpu/device.cu and sim/device.c each provide it.
// A call that cannot be carried out ends the program with CANNOT_RUN.
#pragma once

#include "trial.h"

struct device {
    char name[256];
    char driver[16], toolkit[16]; // CUDA versions
    bool simulated;
    bool watches_memory; // a tool sees overruns and unwritten reads, and poison would hide them
    bool cooperative;
    bool clusters; // the GPU has them, and this program was built to use them
    unsigned sms, threads_per_sm, blocks_per_sm;
    size_t l2_bytes;
};

// Filled in by device_open.
extern struct device device;

void device_open(const struct options *options);
size_t device_free_bytes(void);

// Memory that starts `offset` bytes past a 256-byte boundary. Faults in it are reported under
// `name`, in elements of the given size.
void *device_alloc(size_t bytes, size_t offset, size_t element, const char *name);
void device_free(void *memory);
void device_write(void *memory, const void *host, size_t bytes);
void device_read(void *host, const void *memory, size_t bytes);
void device_copy(void *to, const void *from, size_t bytes); // within the device
void device_fill(void *memory, int byte, size_t bytes);

// The conditions of a checked call, chosen so that bugs show.
struct conditions {
    int poison;   // the byte that shared memory is left full of
    bool reverse; // blocks run in the other order
    bool quiet;   // faults are not printed

    uint64_t most_work;  // if not 0, the simulator stops the call after this much (sim.h)
    bool profiled;       // a profiler that is attached measures this call
    bool repeats_faults; // they are printed even if an earlier call has printed them
    void **scratch;      // if not NULL, it gets a copy of the scratch, for the caller to free
};

// What device_run returns for a call that was stopped so, and had no fault until then.
extern const char TOO_MUCH_WORK[];

// Calls the step and waits for it. Returns NULL, or what went wrong.
const char *device_run(const struct step *step, const struct job *job, struct conditions how);

// buffer.c. Device memory between two guard zones, which show a write past either end.
struct buffer {
    char *data;
    size_t bytes;
    size_t guard; // bytes on each side; 0 where the device watches memory by itself
};

// The arguments are those of device_alloc.
struct buffer buffer_alloc(size_t bytes, size_t offset, size_t element, const char *name);
void buffer_free(const struct buffer *buffer);

// To poison memory is to fill it with a value that spoils any answer that reads it. These do
// nothing where the device checks memory accesses itself.
void poison_guards(const struct buffer *buffer, int poison);
void poison_whole(const struct buffer *buffer, int poison);

bool guards_hold(const struct buffer *buffer, int poison);
bool is_full_of(const char *memory, int byte, size_t bytes);

// A copy on the host, for the caller to free.
void *fetch(const void *memory, size_t bytes);

// Zeroed host memory. Ends the program if there is none.
void *host_alloc(size_t bytes);
