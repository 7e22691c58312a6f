/* The inside of a Gpu. Private to csim/gpu. */
#pragma once
#include "base/alloc.h"
#include "base/team.h"
#include "csim/gpu.h"
#include "csim/gpu/dispatch.h"
#include "csim/gpu/tally.h"

/* A kernel from gpu_submit until it is handed back. */
typedef struct {
  KernelRun *run;
  ChipKernel kernel; /* as it takes its seat */
  PcProfile *profile;
  uint64_t launched;      /* when its launch overhead is over */
  Functional *engine;     /* if it is not timed */
  struct Tracker *warmer; /* if it also warms the L2 */
  uint64_t changes;       /* the launch's, when they were last looked at */
  bool is_waiting;        /* untimed, and nothing has changed since it was found so */
} Job;

typedef struct {
  uint64_t next; /* the cycle of the next look */
  uint64_t instructions, stores;
  unsigned silent_looks, starved_looks;
} Watchdog;

/* What the launch loop keeps for an SM, and only that SM's thread touches while it runs. */
typedef struct {
  _Alignas(64) GpuMoment moment;
  uint64_t wake; /* the next cycle in which it has anything to do */
  SmNote *notes;
  Delivery *deliveries; /* stb_ds arrays */
  uint32_t cycles_run;  /* in its last window */
  double seconds;       /* that it took */
  SmStatus status;
  PortTally tally;
} Site;

struct Gpu {
  Chip chip;
  GpuParts parts;
  Sm *sms[BLOCK_MAX_SMS];
  Site *sites;  /* by SM */
  SmMask awake; /* those whose wake may be other than NEVER */
  Team *team;
  Books *books; /* by member of the team */
  unsigned books_used;
  bool is_in_windows;
  double parallel_seconds; /* since a kernel last ended */
  Watchdog watchdog;

  /* The dispatcher's, which may have a thread of its own. */
  Dispatch dispatch;
  GpuMoment moment;
  PortTally tally;
  Delivery *deliveries; /* stb_ds array */

  /* A timed kernel is queued, running, draining its writes, and ended. */
  Job *queue, *ended, *untimed; /* stb_ds arrays, oldest first */
  Job seats[CHIP_SEATS];
  uint64_t running, draining; /* a bit for each seat */
  uint64_t counted_to;        /* the cycles before this are in the counters of some ended kernel */
  bool has_overlapped;        /* since the seats were last all free */
  bool is_interrupted;
  bool is_mid_cycle; /* it stopped after beginning the moment's cycle */
  PcProfile *handed_profile;

  /* For untimed kernels. */
  Crew *crew; /* these two are made when they are first needed */
  struct Stage *stage;
  struct CodeUse *code_uses; /* stb_ds array, the latest last */
  bool has_cached;           /* a timed kernel has run since the L1s were last emptied */

  /* Where each kernel's code lies, so that it stays cached between launches: an stb_ds map. */
  struct {
    const Kernel *key;
    uint64_t value;
  } *code_addresses;
  uint64_t code_bytes;
};

static inline void wake_sm(Gpu *gpu, unsigned sm, uint64_t now) {
  gpu->sites[sm].wake = now;
  sm_mask_set(&gpu->awake, sm, true);
}

static inline uint64_t taken_seats(const Gpu *gpu) { return gpu->running | gpu->draining; }

static inline bool holds_timed_kernel(const Gpu *gpu) {
  return taken_seats(gpu) || arrlenu(gpu->queue);
}
