// The threads, blocks and grid of the running launch, which every part of the runtime shares.

enum {
    WARP = 32,
    MOST_THREADS = 1024, // in a block
    RESIDENT_THREADS = SIM_MOST_SMS * SIM_THREADS_PER_SM,
    RESIDENT_BLOCKS = SIM_MOST_SMS * SIM_BLOCKS_PER_SM,
    MOST_CLUSTER_BLOCKS = 16,
    RESERVED_SHARED_BYTES = 1024, // what CUDA itself takes of an SM, for each block
    MOST_SCOPES = 24,
    MOST_WATCHES = 16,
};

// A site is a call instruction in the user's program, as an offset from the start of the program.
typedef uint32_t site_t;
extern const char __executable_start[], __data_start[], _end[];
#define SITE_AT(address) ((site_t)((const char *)(address)-__executable_start))
#define CALLER SITE_AT(__builtin_return_address(0))

// To give a function a second name.
#define ALIAS_OF(name) __attribute__((alias(#name)))

// The first three touch memory; the rest are calls that a warp makes together.
enum operation { READ, WRITE, ATOMIC, SHUFFLE, VOTE, SYNCWARP, ACTIVE_LANES };

enum thread_state { READY, PAUSED, POLLING, IN_WARP_CALL, AT_BARRIER, EXITED };

enum barrier { OF_BLOCK, OF_GRID, OF_CLUSTER, OF_CLUSTER_RELAXED };

// A loop or a function call that a thread is inside.
struct scope {
    site_t head, end; // a loop's first and last blocks; for a call, 0 and the calling block
    uintptr_t frame;  // the stack frame to return to
    uint64_t key;     // the thread's key outside this scope
    uint32_t path;    // likewise its path
    uint32_t trips;
};

// What a thread has learnt through fences and atomics, as nodes of the graph in order.c.
struct knowledge {
    uint32_t glimpsed; // through a cuda::atomic, which counts for nothing until it is acquired
    uint32_t observed; // through other atomics
    uint32_t acquired; // the part of that which a later fence has made safe to use
    uint32_t released; // what its own next atomic passes on

    // When it last waited at a cluster barrier, and at one that was not relaxed.
    uint64_t cluster_met, cluster_synced;
};

// A local variable that was declared without a value.
struct watch {
    const char *address, *name;
    uint32_t bytes;
    site_t site;
    bool is_array;
};

struct thread {
    void *context;   // where it goes on from (fibres.c); NULL until it has a stack
    uintptr_t stack; // the stack's lowest address
    uint64_t *seen;
    struct scope *scopes;
    struct watch *watches;
    unsigned index; // within the block
    struct sim_dim position;
    struct block *block;

    // The call that it waits in (warp.c, block.c).
    site_t call;
    site_t arrival; // at a cluster barrier, until it has waited there (cluster.c)
    enum operation operation;
    unsigned form, mask, source;
    uint64_t value, result, *values;

    // Where it is in the program (flow.c).
    site_t at, scope_end; // up to that end, a step forward leaves no loop
    uintptr_t frame;
    uint64_t key;  // the same for lanes in the same trip of every loop and call
    uint32_t path; // the same for lanes inside the same calls
    unsigned depth, trips;
    uint32_t route;   // the same for lanes that took the same branches since they last met
    unsigned apart;   // the lanes that were not at that meeting
    unsigned assumed; // what __activemask last gave it, if that was not certain

    // Its recent accesses (access.c, counters.c).
    uint32_t request;
    unsigned polls;
    uint64_t loads;
    const void *last_read;
    site_t last_read_site;
    bool just_fenced;
    uint64_t waited; // when it called cudaGridDependencySynchronize, or 0 (dependent.c)

    // The last word that it read with an atomic or a volatile load, and when (atomics.c).
    const void *flag;
    uint64_t flag_time;
    bool only_reads; // its next atomic adds 0

    // Its local variables that have no value yet, and its last read of one (locals.c).
    unsigned watch_count;
    site_t unset_site;
    const struct watch *unset;
    const char *unset_address;
    bool unset_updated; // the same line then wrote to it, as in sum += x

    // What is ordered before it (order.c).
    struct knowledge knows;
    uint32_t last_observed, last_released;
    bool last_relaxed;
    const uint32_t *last_history;
};

// The large arrays of a thread. They lie apart, so that the threads of a block share few pages.
struct thread_arrays {
    uint64_t seen[WARP]; // for each lane of its warp, the time before which that lane's work is
    struct scope scopes[MOST_SCOPES];
    struct watch watches[MOST_WATCHES];
};

// Each number is a set of lanes.
struct warp {
    struct thread *lanes;
    unsigned all, in[EXITED + 1];
    unsigned ran_to_end; // they left the kernel without a return
};

enum block_state { VACANT, RUNNING, AT_GRID_BARRIER, AT_CLUSTER_BARRIER };

struct block {
    enum block_state state;
    uint32_t index; // within the grid
    unsigned seat;  // which of the resident blocks this is
    unsigned rank;  // within its cluster
    struct sim_dim position;
    struct thread *threads;
    struct warp warps[MOST_THREADS / WARP];
    bool checked;   // otherwise it is only computed
    bool is_long;   // so long that --quick has stopped checking its accesses to global memory
    bool triggered; // it has let the next kernel start
    uint64_t accesses;
    unsigned barriers;
    const struct thread *first, *astray; // the first at the barrier, and the first at another
    const struct thread *waiter;         // the first at the last barrier
    unsigned votes, voted;               // at this barrier so far, and at the last one
    uint64_t started, synced;            // the times of its start and of its last barrier
    size_t visits;                       // to its shared memory, that are still open (remote.c)

    // In rank 0: what the cluster's last barrier passes on, and a node for one (order.c).
    struct knowledge cluster_knows;
    uint32_t cluster_node;
    uint64_t cluster_node_time;
};

struct grid {
    struct sim_launch launch;
    const char *kernel;        // NULL until a thread has entered it
    unsigned earlier_launches; // of that kernel
    uint32_t blocks, started, checked;
    unsigned capacity; // the blocks that fit at once
    struct sim_dim cluster;
    unsigned cluster_blocks;
    site_t held_at; // a barrier_arrive() whose barrier is not complete yet
    volatile bool is_running;
    bool has_atomics;
    bool unrepeatable;                     // it depends on more than its arguments and its buffers
    uint64_t checked_work, unchecked_work; // accesses and waits
    unsigned threads;                      // in a block
    uint64_t serial;                       // counts launches, and is never reset
    uint64_t synced;                       // the time of its start or of its last grid barrier

    // dependent.c
    uint64_t tick;          // its place in its stream
    bool overlaps;          // earlier kernels may still run when it starts
    bool waited, was_early; // some thread did, or was
    bool holds_next;        // some block waited before it let the next kernel start
};

extern struct grid sim_grid;
extern struct thread *sim_thread; // the one that is running; NULL in host code
extern struct warp *sim_warp;
extern bool sim_checking;               // whether its block is checked
extern bool sim_checking_global;        // and its accesses to global memory too
extern struct sim_settings sim_options; // with the usual `sms` filled in
extern struct sim_counts sim_totals;
extern unsigned sim_most_cluster_blocks;

// Which blocks are checked.
extern enum sampling { EVERY_BLOCK, SOME_BLOCKS, NO_BLOCK } sim_sampling;

// builtins.c: uint3 and dim3 to the user's code.
extern struct sim_dim threadIdx, blockIdx, blockDim, gridDim;
extern unsigned sim_lane;

static inline unsigned lowest_lane(unsigned lanes)
{
    return (unsigned)__builtin_ctz(lanes);
}

#define FOR_EACH_LANE(lane, lanes)                                                                 \
    for (unsigned rest_ = (lanes), lane; rest_ && ((lane) = lowest_lane(rest_), true);             \
         rest_ &= rest_ - 1)

static inline char *as_pointer(uint64_t word)
{
    return (char *)(uintptr_t)word;
}

// For a block that has asked for more than the usual: that of an H100, or of an A100.
static inline size_t sim_most_shared_bytes(void)
{
    return (size_t)(sim_offers_clusters() ? 227 : 163) * 1024;
}

static inline double volume(struct sim_dim d)
{
    return (double)d.x * d.y * d.z;
}

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 29;
}
