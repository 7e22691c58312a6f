/* The inside of a Gpu. Private to csim/gpu. */
#pragma once
#include "csim/gpu.h"
#include "csim/gpu/dispatch.h"
#include "csim/gpu/tally.h"

struct Gpu {
  Chip chip;
  GpuParts parts;
  GpuMoment moment;
  Sm *sms[BLOCK_MAX_SMS];
  Dispatch dispatch;
  Tally tallies[BLOCK_MAX_SMS + 1]; /* of each SM, then of the dispatcher */

  /* Where each kernel's code lies, so that it stays cached between launches: an stb_ds map. */
  struct {
    const Kernel *key;
    uint64_t value;
  } *code_addresses;
  uint64_t code_bytes;
};
