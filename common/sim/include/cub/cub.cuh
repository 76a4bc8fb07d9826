// The part of CUB that the simulator has: reductions and scans for a warp and for a block.
#pragma once
#include "../cuda/std/limits"
#include "../cuda_bf16.h"
#include "block/block_load.cuh"
#include "block/block_reduce.cuh"
#include "block/block_scan.cuh"
#include <float.h>
