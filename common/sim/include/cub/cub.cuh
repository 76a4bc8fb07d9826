// The part of CUB that the simulator has: reductions and scans for a warp and for a block.
#pragma once
#include "../cuda/std/limits"
#include "../cuda_bf16.h"
#include "block/block_load.cuh"
#include "block/block_reduce.cuh"
#include "block/block_scan.cuh"
#include <float.h>

#define SIM_NO_DEVICE_WIDE                                                                         \
    SIM_REFUSED("unsupported: the simulator has CUB for warps and blocks, but not for the device")

namespace cub
{
struct SIM_NO_DEVICE_WIDE DeviceReduce;
struct SIM_NO_DEVICE_WIDE DeviceSegmentedReduce;
struct SIM_NO_DEVICE_WIDE DeviceScan;
struct SIM_NO_DEVICE_WIDE DeviceHistogram;
struct SIM_NO_DEVICE_WIDE DeviceSelect;
struct SIM_NO_DEVICE_WIDE DeviceRadixSort;
} // namespace cub
