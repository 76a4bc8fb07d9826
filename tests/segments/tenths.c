// tenths N EMPTY: runs a program of step 23 on one segment of N elements, all 0.1f, with EMPTY
// empty segments on either side. A long running sum of these rounds the same way each time, and
// drifts.
#include "step.h"

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const struct step THIS_STEP;

static void *upload(const void *host, size_t bytes)
{
    void *device = NULL;
    cudaMalloc(&device, bytes + 1);
    if (host != NULL)
        cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
    return device;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const size_t n = strtoull(argv[1], NULL, 10), empty = strtoull(argv[2], NULL, 10);
    const size_t segments = 2 * empty + 1;
    float *const x = calloc(n + segments, sizeof *x);
    size_t *const offsets = calloc(segments + 1, sizeof *offsets);
    if (x == NULL || offsets == NULL)
        exit(2);
    for (size_t i = 0; i < n; i++)
        x[i] = 0.1f;
    for (size_t s = empty + 1; s <= segments; s++)
        offsets[s] = n;

    int sms = 0;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    struct job job = {.rows = 1, .cols = n, .n = n, .segments = segments, .sms = (unsigned)sms};
    job.block = THIS_STEP.block;
    job.a = upload(x, n * sizeof *x);
    job.b = upload(offsets, (segments + 1) * sizeof *offsets);
    job.out = upload(NULL, segments * sizeof *x);
    job.scratch = upload(NULL, THIS_STEP.scratch_bytes ? THIS_STEP.scratch_bytes(&job) : 0);
    const size_t state_bytes = THIS_STEP.state_bytes ? THIS_STEP.state_bytes(&job) : 0;
    job.state = upload(NULL, state_bytes);
    cudaMemset(job.state, 0, state_bytes);

    THIS_STEP.run(&job);
    bool right =
        cudaMemcpy(x, job.out, segments * sizeof *x, cudaMemcpyDeviceToHost) == cudaSuccess;
    const double want = (double)n * 0.1f;
    for (size_t s = 0; s < segments; s++)
        right = right && (s == empty ? fabs(x[s] - want) <= want * 0x1p-18 : x[s] == 0);
    printf("%s: %.9g for %.9g\n", right ? "Right" : "WRONG", x[empty], want);
    free(x);
    free(offsets);
    return !right;
}
