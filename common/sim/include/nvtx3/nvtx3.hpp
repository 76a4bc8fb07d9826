// The C++ forms of NVTX, which do nothing either.
#pragma once
#include "nvToolsExt.h"

#define NVTX3_FUNC_RANGE()

namespace nvtx3
{
struct scoped_range {
    template <class... Attributes> explicit scoped_range(const Attributes &...)
    {
    }
};
} // namespace nvtx3
