/* The marks and ranges of NVTX. No profiler is attached, and then NVIDIA's do nothing either. */
#pragma once

#include <stdint.h>

typedef uint64_t nvtxRangeId_t;

#define NVTX_NO_PUSH_POP_TRACKING (-2)

static inline void nvtxMarkA(const char *text) { (void)text; }
static inline int nvtxRangePushA(const char *text) { return (void)text, NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline nvtxRangeId_t nvtxRangeStartA(const char *text) { return (void)text, 0; }
static inline void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
