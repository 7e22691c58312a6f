/* The timed engine: the SMs, the memory system and the dispatcher, run together cycle by cycle.
 * Private to csim, like the inside of a Gpu that it shows. */
#pragma once
#include "csim/gpu.h"
#include "csim/sm/sm.h"

struct Gpu {
  Chip chip;
  GpuParts parts;
  GpuMoment moment;
  Sm *sms[BLOCK_MAX_SMS];
  BlockPort *dispatcher;
  BlockOut dispatched; /* its last answer */

  /* Where each kernel's code lies, so that it stays cached between launches: an stb_ds map. */
  struct {
    const Kernel *key;
    uint64_t value;
  } *code_addresses;
  uint64_t code_bytes;
};

/* Runs the kernel that gpu->chip describes. */
GpuOutcome timed_run(Gpu *gpu, Error *error);
