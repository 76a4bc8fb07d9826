// CUB's sum and maximum of one vector, which no step has as its problem.
#include "peers/cub_peer.cuh"

#include <cub/device/device_reduce.cuh>

extern "C" const struct problem sum_problem, maximum_problem;

static cudaError_t sum(const struct job *job, void *scratch, size_t &bytes)
{
    return cub::DeviceReduce::Sum(scratch, bytes, (const float *)job->a, (float *)job->out,
                                  (int)job->n);
}

static cudaError_t maximum(const struct job *job, void *scratch, size_t &bytes)
{
    return cub::DeviceReduce::Max(scratch, bytes, (const float *)job->a, (float *)job->out,
                                  (int)job->n);
}

extern "C" const struct peer cub_one_peers[] = {
    peer_of<sum>("cub", &sum_problem, REPEATABLE),
    peer_of<maximum>("cub", &maximum_problem, REPEATABLE),
    {},
};
