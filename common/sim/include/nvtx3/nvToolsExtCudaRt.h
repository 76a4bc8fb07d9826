// The calls that name streams and events are with the rest of NVTX.
#include "nvToolsExt.h"
