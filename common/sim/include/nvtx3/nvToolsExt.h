// NVTX marks ranges of time for a profiler. As when no profiler runs, its calls do nothing.
#pragma once
#include "../cuda_runtime.h"

enum { NVTX_VERSION = 3, NVTX_NO_PUSH_POP_TRACKING = -2 };
enum { NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1 };
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
struct nvtxEventAttributes_t {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t messageType;
    union {
        const char *ascii;
    } message;
};

SIM_FUNCTION(int nvtxRangePushA(const char *), NVTX_NO_PUSH_POP_TRACKING)
SIM_FUNCTION(int nvtxRangePushEx(const nvtxEventAttributes_t *), NVTX_NO_PUSH_POP_TRACKING)
SIM_FUNCTION(int nvtxRangePop(), NVTX_NO_PUSH_POP_TRACKING)
SIM_FUNCTION(nvtxRangeId_t nvtxRangeStartA(const char *), 0)
SIM_FUNCTION(nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *), 0)
SIM_FUNCTION(void nvtxRangeEnd(nvtxRangeId_t), )
SIM_FUNCTION(void nvtxMarkA(const char *), )
SIM_FUNCTION(void nvtxMarkEx(const nvtxEventAttributes_t *), )
SIM_FUNCTION(void nvtxNameOsThreadA(uint32_t, const char *), )
SIM_FUNCTION(void nvtxNameCudaStreamA(cudaStream_t, const char *), )
SIM_FUNCTION(void nvtxNameCudaEventA(cudaEvent_t, const char *), )
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA
