// How a tuned step is launched: as the harness says, or as its function in reductions.h chooses.
//
// The harness defines THIS_STEP, and the file then ends in `run` and the step's record. Without
// THIS_STEP, the same file ends in its library function.
#ifndef LAUNCH_CUH
#define LAUNCH_CUH

#include "reductions.h"

struct launch {
    cudaStream_t stream;
    unsigned block;         // the most threads that a block may have
    unsigned sms;           // the GPU's multiprocessors
    unsigned blocks_per_sm; // or 0, for as many as fit
    void *state;            // zero on entry, and to be left zero
    void *scratch;          // garbage on entry
};

static inline __host__ __device__ size_t divide_up(size_t x, size_t y)
{
    return (x + y - 1) / y;
}

// As many blocks as the GPU can run at once. That depends on the kernel's registers, so ask CUDA.
template <class Kernel> static size_t resident_blocks(struct launch on, Kernel kernel, size_t block)
{
    int per_sm = on.blocks_per_sm;
    if (per_sm == 0)
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, block, 0);
    return (size_t)on.sms * max(per_sm, 1); // if CUDA has failed, the launch will say why
}

// Whether the kernel was compiled for sm_90 or later, and runs on such a GPU.
template <class Kernel> static bool runs_as_sm_90(Kernel kernel)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, kernel);
    return attributes.ptxVersion >= 90;
}

#ifdef THIS_STEP
#include "step.h"

static inline struct launch launch_of(const struct job *job)
{
    return {NULL, job->block, job->sms, job->forced_blocks_per_sm, job->state, job->scratch};
}
#endif

// The rest is for the library's functions.

// More than any GPU has today. With a limit, the size of a workspace does not depend on the GPU.
enum { MAX_SMS = 512, MAX_THREADS = MAX_SMS * 2048 };

static inline struct launch launch_in(cudaStream_t stream, unsigned block,
                                      struct reduce_workspace workspace = {})
{
    int device = 0, sms = 1;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    char *const state = (char *)workspace.memory;
    char *const scratch = state != NULL ? state + REDUCE_STATE_BYTES : NULL;
    return {stream, block, (unsigned)min(sms, (int)MAX_SMS), 0, state, scratch};
}

// A state that is too large for the start of the workspace moves to the scratch, and is cleared.
static inline struct launch with_state(struct launch on, size_t bytes)
{
    if (bytes > REDUCE_STATE_BYTES) {
        cudaMemsetAsync(on.scratch, 0, bytes, on.stream);
        on.state = on.scratch;
    }
    return on;
}

static inline bool has_room(struct reduce_workspace workspace, size_t bytes)
{
    return workspace.memory != NULL && (uintptr_t)workspace.memory % 16 == 0 &&
           workspace.bytes >= bytes;
}

// rows * cols, or SIZE_MAX if that overflows.
static inline size_t element_count(size_t rows, size_t cols)
{
    return cols == 0 || rows <= SIZE_MAX / cols ? rows * cols : SIZE_MAX;
}

// Up to 2^38 elements, no kernel needs more blocks than a grid can have.
template <class T> static bool is_array(const T *start, size_t count)
{
    const bool is_aligned = (uintptr_t)start % alignof(T) == 0;
    return count == 0 || (start != NULL && is_aligned && count <= (size_t)1 << 38);
}

template <class T, class U> static bool are_apart(const T *x, size_t nx, const U *y, size_t ny)
{
    const uintptr_t x_end = (uintptr_t)x + nx * sizeof(T), y_end = (uintptr_t)y + ny * sizeof(U);
    return nx == 0 || ny == 0 || x_end <= (uintptr_t)y || y_end <= (uintptr_t)x;
}

// Whether a kernel may read `in` while it writes `out`.
template <class T, class U> static bool can_map(const T *in, size_t n, const U *out, size_t count)
{
    return is_array(in, n) && is_array(out, count) && are_apart(in, n, out, count);
}

// The same for a kernel that can also work in place.
template <class T> static bool can_replace(const T *in, const T *out, size_t n)
{
    return in == out ? is_array(in, n) : can_map(in, n, out, n);
}

#endif
