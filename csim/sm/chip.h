/* What all SMs share while kernels run. The launch loop owns it, and the SMs only read it, but for
 * the books that each is given. */
#pragma once
#include "csim/counters/counters.h"
#include "csim/exec/warp.h"
#include "csim/mem/mem.h"
#include "csim/observer.h"
#include "csim/occupancy.h"
#include "csim/sched/signals.h"
#include "csim/sm/plan.h"

#define NEVER MEM_NEVER

/* Where the things that are timed but hold no values lie. */
#define PARAMETER_REGION MEM_UNBACKED
#define CONSTANT_REGION (MEM_UNBACKED + (UINT64_C(1) << 59))
#define CODE_REGION (MEM_UNBACKED + (UINT64_C(2) << 59))
#define LOCAL_REGION (MEM_UNBACKED + (UINT64_C(3) << 59))

typedef struct Sm Sm;

/* What an SM tells the dispatcher of a span of time. */
typedef struct {
  uint64_t memory_slots, idle_slots; /* slot-cycles */
  uint64_t load_lines, load_hits;
} SmFeedback;

/* A kernel has a seat from when the dispatcher hears of it until it ends. Seat 0 is nobody's. */
enum { CHIP_SEATS = 17 };

typedef struct {
  Launch *launch;
  OpPlan *plans;         /* by PC */
  uint64_t code_address; /* of its first instruction */
  uint32_t op_count;
  uint64_t first_block; /* its cycle, or NEVER */
  Occupancy occupancy;
  unsigned barriers;    /* of each block */
  uint8_t id, priority; /* at the ports */
  bool has_parts;       /* each SM runs its blocks in a part of the launch */
  SmMask sms;           /* those that have had a block of it */
  unsigned flushes;     /* those of them that have yet to make its last writes visible */
} ChipKernel;

/* What one thread has counted, by seat. Only the sum of all threads' books means anything. */
typedef struct {
  _Alignas(64) Counters counters[CHIP_SEATS];
  PcProfile *profiles[CHIP_SEATS]; /* these two by PC, and made when first needed */
  BranchCount *branches[CHIP_SEATS];
} Books;

typedef struct {
  GpuConfig config;
  Arena *arena;
  Mem *mem;
  Observer *observer;

  InputSet warp_reads;     /* the inputs that the warp schedulers are given */
  InputLayout warp_layout; /* and where they lie */

  ChipKernel kernels[CHIP_SEATS];
  uint16_t running_ids; /* a bit for each kernel that has begun and not finished */
} Chip;

/* A block, from the dispatcher to an SM. */
typedef struct {
  uint64_t cycle, number;
  Launch *launch; /* what the SM is to run the kernel's blocks in; NULL after the first */
  uint8_t sm, seat;
  bool stolen;
} Delivery;

/* What an SM has to tell the rest, which may be behind it or busy. */
typedef struct {
  enum { NOTE_BLOCK_FINISHED, NOTE_WARP_CHANGED, NOTE_PRINTED } kind;
  uint8_t seat, warp, state;
  uint64_t cycle;
  BlockRun block;
  char *text; /* malloc's */
  size_t length;
} SmNote;
