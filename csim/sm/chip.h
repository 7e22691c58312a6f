/* What all SMs share while kernels run. The launch loop owns it. */
#pragma once
#include "csim/counters/counters.h"
#include "csim/exec/warp.h"
#include "csim/mem/mem.h"
#include "csim/observer.h"
#include "csim/occupancy.h"
#include "csim/sched/signals.h"
#include "csim/sm/cost.h"

#define NEVER MEM_NEVER

/* Where the things that are timed but hold no values lie. */
#define PARAMETER_REGION MEM_UNBACKED
#define CONSTANT_REGION (MEM_UNBACKED + (UINT64_C(1) << 59))
#define CODE_REGION (MEM_UNBACKED + (UINT64_C(2) << 59))
#define LOCAL_REGION (MEM_UNBACKED + (UINT64_C(3) << 59))

typedef struct Sm Sm;

typedef struct {
  uint32_t number;
  uint8_t seat;
  uint64_t free_at; /* when its place can be given to another */
} FinishedBlock;

/* What an SM tells the dispatcher of a span of time. */
typedef struct {
  uint64_t memory_slots, idle_slots; /* slot-cycles */
  uint64_t load_lines, load_hits;
} SmFeedback;

/* A kernel has a seat from when the dispatcher hears of it until it ends. Seat 0 is nobody's. */
enum { CHIP_SEATS = 17 };

typedef struct {
  Launch *launch;
  const OpTiming *timing;
  PcProfile *profile;
  uint64_t code_address; /* of its first instruction */
  uint64_t first_block;  /* its cycle, or NEVER */
  Occupancy occupancy;
  unsigned barriers;    /* of each block */
  uint8_t id, priority; /* at the ports */
  SmMask sms;           /* those that have had a block of it */
  unsigned flushes;     /* those of them that have yet to make its last writes visible */
} ChipKernel;

typedef struct {
  GpuConfig config;
  OpCost costs[OP_CLASS_COUNT];
  Mem *mem;
  Observer *observer;

  InputSet warp_reads;     /* the inputs that the warp schedulers are given */
  InputLayout warp_layout; /* and where they lie */

  ChipKernel kernels[CHIP_SEATS];
  Counters counters[CHIP_SEATS];
  uint16_t running_ids; /* a bit for each kernel that has begun and not finished */

  uint64_t wake[BLOCK_MAX_SMS]; /* the next cycle in which each SM has anything to do */
  SmMask awake;                 /* those for which it may be other than NEVER */
  SmMask accepting;             /* SMs that are not setting up a block's warps */
  SmMask finished;              /* SMs with a finished block to report */
  bool is_dispatch_due;         /* one of those two has changed */

  /* Memory instructions in flight, and those free for reuse: stb_ds arrays. */
  struct LsuOp **ops, **free_ops;
} Chip;

static inline void chip_wake(Chip *chip, unsigned sm, uint64_t now) {
  chip->wake[sm] = now;
  sm_mask_set(&chip->awake, sm, true);
}
