// What the C++ header and the rewritten source call in the C runtime.
#pragma once

#include "../cuda_runtime_api.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct sim_dim {
    unsigned x, y, z;
};

struct sim_launch {
    struct sim_dim grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    bool cooperative, dependent;
    uint32_t site;          // where the program asks for it; if 0, that is the caller of sim_launch
    struct sim_dim cluster; // all 0 unless the launch has that attribute
    void (*body)(const void *closure); // what each thread runs
    const void *closure;               // the kernel and its arguments
    size_t closure_bytes;
    const uint64_t *words; // the same, with zeros for padding, so that launches can be compared
    size_t word_count;
};

enum sim_space { SIM_GLOBAL, SIM_SHARED, SIM_CONSTANT, SIM_MANAGED, SIM_PINNED };
enum { SIM_STATIC_SHARED_BYTES = 48 * 1024 };

// What the rewriter found: a file of the user's.
int sim_source(const char *path);
int sim_guarded_update(unsigned line); // it stores to a place that its `if` has just tested

// Variables. `element` is the size of one element, `columns` the row length of a 2-D array or 0.
void *sim_shared(const char *name, size_t bytes, size_t element, size_t columns);
void *sim_dynamic_shared(const char *name);
int sim_name_dynamic_shared(const char *name, size_t element);
void *sim_variable(const char *name, size_t bytes, size_t element, size_t columns,
                   enum sim_space space, const volatile void *initial);
int sim_malloc(void **pointer, size_t bytes, size_t element, enum sim_space space,
               cudaStream_t stream, const char *call);

// Local variables: one that was declared without a value, and an index into an array.
void sim_watch(const volatile void *variable, size_t bytes, bool is_array, const char *name);
long sim_local_index(const volatile void *array, size_t length, const char *name, long index);

// Launches. A kernel cast to void * is launched through the `unpack` remembered for it.
typedef int sim_unpack(const void *kernel, void **arguments, struct sim_launch *launch);
int sim_launch(const struct sim_launch *launch);
int sim_launch_address(const void *kernel, void **arguments, struct sim_launch *launch);
void sim_remember_kernel(const void *kernel, sim_unpack *unpack);
void sim_enter_kernel(const char *name);
void sim_reach_end(void); // of the kernel, without a return
bool sim_is_cooperative(void);
void sim_wait_for_earlier_kernels(void);
void sim_let_next_kernel_start(void);

// Clusters.
cudaError_t sim_cluster_occupancy(int *size, int *clusters, const void *kernel,
                                  struct sim_launch launch);
struct sim_dim sim_cluster_shape(void);
unsigned sim_cluster_rank(void);
void sim_cluster_arrive(bool relaxed);
void sim_cluster_wait(void);
void sim_cluster_sync(void);
void *sim_map_rank(const void *address, unsigned rank);
unsigned sim_query_rank(const void *address);

// Waiting for other threads. Lanes meet only in calls of the same `form`, which is any number.
void __syncthreads(void);
int __syncthreads_count(int predicate);
void sim_grid_barrier(void);
void __syncwarp(unsigned mask SIM_DEFAULT(~0u));
unsigned __activemask(void);
unsigned sim_assumed_lanes(void); // the same, in code that takes them for all the lanes there are
uint64_t sim_shuffle(unsigned mask, uint64_t value, unsigned source, unsigned form SIM_DEFAULT(0),
                     int width SIM_DEFAULT(32));
unsigned sim_gather(unsigned mask, uint64_t value, uint64_t values[32],
                    unsigned form SIM_DEFAULT(0)); // returns who took part
void sim_float_as_mask(void);
unsigned
sim_lanes_with(unsigned mask, uint64_t value, uint64_t wanted, unsigned form,
               bool without SIM_DEFAULT(false)); // those whose value is the wanted one, or is not
unsigned sim_nth_lane(unsigned lanes, unsigned n);

// An atomic is sim_atomic_load, some arithmetic, then sim_atomic_store of the result.
enum sim_atomic {
    SIM_ATOMIC_UPDATE = 0,
    SIM_ATOMIC_SWAP = 1,
    SIM_ATOMIC_TEST = 2,   // it checks the old value itself, so an earlier stale read is harmless
    SIM_ATOMIC_BLOCK = 4,  // it is atomic only among the threads of one block
    SIM_ATOMIC_CXX = 8,    // a cuda::atomic: it may be on the host, and acquires only if it says so
    SIM_ATOMIC_STORE = 16, // it does not use the old value
};
void sim_atomic_load(volatile void *address, void *old, size_t bytes, unsigned how);
void sim_atomic_store(volatile void *address, const void *value, size_t bytes, bool may_poll);
void sim_atomic_read(const volatile void *address, void *value, size_t bytes, unsigned how);
void sim_next_atomic_only_reads(void); // as in atomicAdd(p, 0)
float sim_atomic_sum(const volatile void *address, float old, float value);
void sim_note_sum(const void *address, const void *value, size_t bytes, bool is_real);
void sim_float_as_integer(double value);
void sim_fence(bool whole_device, bool acquire SIM_DEFAULT(true), bool release SIM_DEFAULT(true));

void *sim_copy_bytes(void *to, const void *from, size_t bytes);
int sim_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
long long clock64(void);
void __trap(void);

double sim_fmax(double x, double y), sim_fmin(double x, double y);

// A 16-bit float travels as its bits, with the number of fraction bits in its format: 10 for half
// precision, and 7 for bfloat16.
enum sim_rounding { SIM_TO_NEAREST, SIM_TO_ZERO, SIM_DOWNWARD, SIM_UPWARD };

float sim_half_to_float(int fraction_bits, uint16_t bits);
uint16_t sim_half_round(int fraction_bits, double x, enum sim_rounding mode);
uint16_t sim_half_from_integer(int fraction_bits, bool negative, uint64_t size,
                               enum sim_rounding mode);
uint16_t sim_half_add(int fraction_bits, double x, double y);
uint16_t sim_half_subtract(int fraction_bits, double x, double y);

// These round to nearest, and warn of a kernel's sum that overflows or stalls.
// `address` is where an atomic keeps the sum, or else null.
uint16_t sim_half_narrow(int fraction_bits, double x, bool was_double);
uint16_t sim_half_sum(int fraction_bits, double x, double y, const void *address);

#ifdef __cplusplus
}
#endif
