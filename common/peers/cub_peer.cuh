// What makes a call of CUB into a contender. Only `make bench` compiles the files that include
// this.
#pragma once

#include "harness/gpu/must.cuh"
#include "peer.h"

#pragma GCC diagnostic ignored "-Wshadow" // CUDA 12.0's CUB would set it off
#include <cub/version.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

// Like every CUB call, these only report the scratch that they need when they are given none.
typedef cudaError_t cub_call(const struct job *job, void *scratch, size_t &bytes);

// An array whose element i is function(i).
template <typename Function> static auto array_of(Function function)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), function);
}

template <cub_call call> static size_t scratch_bytes(const struct job *job)
{
    size_t bytes = 0;
    MUST(call(job, NULL, bytes));
    return bytes;
}

template <cub_call call> static void run(const struct job *job)
{
    size_t bytes = scratch_bytes<call>(job);
    MUST(call(job, job->scratch, bytes));
}

enum repeatability { REPEATABLE, BITS_MAY_VARY };

// The block size only sets the tolerance: CUB chooses its own launch.
template <cub_call call>
static struct peer peer_of(const char *name, const struct problem *problem, repeatability bits,
                           const struct problem *judged_as = NULL)
{
    return {name,
            {.title = "CUB",
             .problem = problem,
             .run = run<call>,
             .block = 256,
             .accepts = FIXED_BLOCK,
             .scratch_bytes = scratch_bytes<call>,
             .bits_may_vary = bits == BITS_MAY_VARY,
             .judged_as = judged_as},
            CUB_VERSION};
}

typedef void stage(const struct job *job);

template <stage prepare, stage call, stage unpack> static struct peer in_stages(struct peer peer)
{
    peer.step.run = [](const struct job *job) { prepare(job), call(job), unpack(job); };
    peer.prepare = prepare;
    peer.call = call;
    peer.unpack = unpack;
    return peer;
}
