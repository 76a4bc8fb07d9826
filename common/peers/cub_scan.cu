// CUB's scans, as contenders.
#include "cub_peer.cuh"

#include <cub/device/device_scan.cuh>
#if __has_include(<cub/device/device_segmented_scan.cuh>)
#include <cub/device/device_segmented_scan.cuh>
#define HAS_SEGMENTED_SCAN
#endif

// i / cols, by a multiplication. It is exact for 32-bit numbers and any cols from 2 on (Lemire,
// Kaser and Kurz, "Faster remainder by direct computation", 2019).
struct row_of {
    uint64_t inverse; // 2^64 / cols, rounded up; that wraps to 0 for one column
    __device__ unsigned operator()(int i) const
    {
        return inverse == 0 ? (unsigned)i : (unsigned)__umul64hi(inverse, (unsigned)i);
    }
};

static cudaError_t scan(const struct job *job, void *scratch, size_t &bytes)
{
    return cub::DeviceScan::InclusiveSum(scratch, bytes, (const float *)job->a, (float *)job->out,
                                         (int)job->n);
}

// The key of an element is its row, which is computed and never stored.
static cudaError_t row_scan(const struct job *job, void *scratch, size_t &bytes)
{
    if (job->rows == 1) // one row needs no keys
        return scan(job, scratch, bytes);
    const row_of keys = {UINT64_MAX / job->cols + 1};
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, array_of(keys), (const float *)job->a,
                                              (float *)job->out, (int)job->n);
}

#ifdef HAS_SEGMENTED_SCAN
struct row_start {
    int cols;
    __host__ __device__ int operator()(int row) const
    {
        return row * cols;
    }
};

static cudaError_t segmented_scan(const struct job *job, void *scratch, size_t &bytes)
{
    const auto starts = array_of(row_start{(int)job->cols});
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(scratch, bytes, (const float *)job->a,
                                                           (float *)job->out, starts, starts + 1,
                                                           (int64_t)job->rows);
}
#endif

extern "C" const struct peer cub_scan_peers[] = {
    peer_of<scan>("cub", &scan_problem, BITS_MAY_VARY),
    peer_of<row_scan>("cub", &row_scan_problem, BITS_MAY_VARY),
#ifdef HAS_SEGMENTED_SCAN
    peer_of<segmented_scan>("cub-segmented", &row_scan_problem, BITS_MAY_VARY),
#endif
    {},
};
