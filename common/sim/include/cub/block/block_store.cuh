// cub::BlockStore is beside cub::BlockLoad.
#include "block_load.cuh"
