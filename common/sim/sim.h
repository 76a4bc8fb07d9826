// What a C program can ask of the simulator, beside the CUDA API that its .cu files call.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// The GPU that the simulator claims to be: small, so that a full grid takes a moment.
enum { SIM_SMS = 4, SIM_MOST_SMS = 256, SIM_THREADS_PER_SM = 2048, SIM_BLOCKS_PER_SM = 32 };

struct sim_settings {
    bool strict;        // a ticket needs both fences, and what would only warn is an error
    bool reverse;       // run the blocks of a grid last to first
    bool quiet;         // count faults without printing them
    FILE *trace;        // if not NULL, one block's accesses are written here
    size_t trace_block; // that block
    unsigned sms;       // if more than SIM_SMS, the GPU has this many
    bool stop_at_limit; // passing one of the simulator's limits is no fault: it exits with 2

    // For marking. A ticket with one fence and volatile reads is counted in one_fence_accesses and
    // is no fault, and a thread that polls global memory adds nothing to the other counts.
    bool marking;
    uint8_t absent_byte; // if not 0, a shuffle from an absent lane gives these bytes, and no fault
    bool reverse_warps;  // `reverse` applies to the warps of a block too

    // If not 0: once `work` passes this, the kernel is stopped and `stopped` is 1. Until sim_reset,
    // launches then do nothing, CUDA's calls succeed, and no fault is counted or printed.
    uint64_t most_work;
};

// What the kernels did since sim_reset. A request is one memory instruction of one warp.
struct sim_counts {
    uint64_t launches;
    uint64_t shared_requests;
    uint64_t global_requests;
    uint64_t lanes;          // active lanes, summed over all requests
    uint64_t bank_conflicts; // passes through shared memory beyond those that a request must take
    uint64_t sectors;        // 32-byte sectors, summed over global requests
    uint64_t barriers;       // one for each block at each __syncthreads
    uint64_t shuffles;       // one for each warp at each shuffle or vote
    uint64_t atomics;        // one for each thread at each atomic on global memory
    uint64_t shared_atomics; // the same on shared memory
    uint64_t serialised;  // the atomics that wait for another lane of their request, at one address
    uint64_t most_loads;  // the most global loads that any one thread made
    uint64_t most_blocks; // the blocks of the launch that had the most
    uint64_t block_size;  // the threads in each of those
    uint64_t host_transfers; // calls and accesses that let the host see data from the device
    uint64_t crashes;        // kernels that a fault stopped
    uint64_t errors;         // faults found, printed or not
    uint64_t loaded_bytes;   // when marking: from global memory, once per address of a request
    uint64_t one_fence_accesses, absent_shuffles; // what the settings let pass

    // The different bytes that a global request asks for, summed. It fetches 32 * sectors.
    uint64_t used_bytes;

    // What it cost to simulate: threads, accesses, loop trips, calls, waits, launches and copies.
    // It is the same on every run, and about 100 million of it take a second.
    uint64_t work;
    uint64_t stopped; // 1 if most_work was passed
};

// The counts of one source line: those from shared_requests to serialised, and used_bytes.
struct sim_line {
    const char *file;
    unsigned number;
    struct sim_counts counts;
};

void sim_configure(const struct sim_settings *settings);

// Whether the program was compiled for a GPU that has clusters.
bool sim_offers_clusters(void);

// Zeroes the counts, and recovers from a fault that stopped a kernel.
void sim_reset(void);
struct sim_counts sim_counts(void);

// A fault is printed once per source line. After this call, it is printed once more.
void sim_forget_reports(void);

// Opens a file for a trace. It exits with 2 if it cannot, or if the file holds something else.
FILE *sim_open_trace(const char *path);

// The counts since sim_reset for each source line, by file and number. The caller frees the array.
struct sim_line *sim_lines(size_t *length);
void sim_print_lines(FILE *to);

// Exactly `bytes` of unwritten device memory that starts `offset` bytes past a multiple of 256.
// Reports call it `name` and index it in units of `element` bytes. NULL if past the memory limit.
void *sim_alloc(size_t bytes, size_t offset, size_t element, const char *name);
void sim_free(void *device);
size_t sim_free_bytes(void);

// Neither counted nor checked. A harness reads device memory directly: unwritten bytes are 0xFF.
void sim_write(void *device, const void *host, size_t bytes);

#ifdef __cplusplus
}
#endif
