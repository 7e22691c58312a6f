/* The inside of a Gpu. Private to csim/gpu. */
#pragma once
#include "base/alloc.h"
#include "csim/gpu.h"
#include "csim/gpu/dispatch.h"
#include "csim/gpu/tally.h"

/* A kernel from gpu_submit until it is handed back. */
typedef struct {
  KernelRun *run;
  ChipKernel kernel;  /* as it takes its seat */
  uint64_t launched;  /* when its launch overhead is over */
  Functional *engine; /* if it is not timed */
  uint64_t changes;   /* the launch's, when they were last looked at */
  bool is_waiting;    /* untimed, and nothing has changed since it was found so */
} Job;

typedef struct {
  uint64_t next; /* the cycle of the next look */
  uint64_t instructions;
  unsigned silent_looks, starved_looks;
} Watchdog;

struct Gpu {
  Chip chip;
  GpuParts parts;
  GpuMoment moment;
  Sm *sms[BLOCK_MAX_SMS];
  Dispatch dispatch;
  Watchdog watchdog;
  Tally tallies[BLOCK_MAX_SMS + 1]; /* of each SM, then of the dispatcher */

  /* A timed kernel is queued, running, draining its writes, and ended. */
  Job *queue, *ended, *untimed; /* stb_ds arrays, oldest first */
  Job seats[CHIP_SEATS];
  uint64_t running, draining; /* a bit for each seat */
  uint64_t counted_to;        /* the cycles before this are in the counters of some ended kernel */
  bool has_overlapped;        /* since the seats were last all free */
  bool is_interrupted;
  bool is_mid_cycle; /* it stopped after beginning the moment's cycle */
  PcProfile *handed_profile;

  /* Where each kernel's code lies, so that it stays cached between launches: an stb_ds map. */
  struct {
    const Kernel *key;
    uint64_t value;
  } *code_addresses;
  uint64_t code_bytes;
};

static inline uint64_t taken_seats(const Gpu *gpu) { return gpu->running | gpu->draining; }

static inline bool holds_timed_kernel(const Gpu *gpu) {
  return taken_seats(gpu) || arrlenu(gpu->queue);
}
