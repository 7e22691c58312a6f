/* How many blocks of a kernel an SM holds at once. */
#pragma once
#include "csim/config/config.h"

/* What one block asks for. */
typedef struct {
  uint32_t threads;
  uint32_t registers;    /* per thread */
  uint64_t shared_bytes; /* static and dynamic */
  uint32_t barriers;     /* the highest number that it names, plus one; 0 counts as 1 */
} BlockDemand;

typedef struct {
  uint32_t blocks;                         /* 0 if not even one fits */
  uint32_t warps, registers, shared_bytes; /* what each takes, rounded up to the SM's units */
  const char *limit;                       /* the key that sets `blocks`, such as "sm.registers" */
} Occupancy;

Occupancy occupancy_of(const GpuConfig *config, BlockDemand demand);
