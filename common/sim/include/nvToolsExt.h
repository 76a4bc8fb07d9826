// Where NVTX was before CUDA 13.
#include "nvtx3/nvToolsExt.h"
