/* The model's side of the block port: drives the dispatcher's inputs, and takes its blocks. It goes
 * by what it has been told of the SMs, so it can run ahead of them by sm.turnaround_cycles. */
#pragma once
#include "csim/gpu.h"
#include "csim/sm/sm.h"

/* An SM's finished blocks that the dispatcher has yet to hear of: a ring, with two
 * running counts. */
typedef struct {
  struct {
    uint64_t due;
    uint32_t number;
    uint8_t seat;
  } blocks[WARP_MAX_BLOCKS];
  uint32_t finished, reported;
} Reports;

typedef struct {
  _Alignas(64) Chip *chip;
  Sm *const *sms;
  Counters *counters; /* by seat */
  BlockPort *port;
  bool takes_one_kernel; /* it reads only version 1's inputs */
  uint64_t in_flight;    /* a bit for each seat */
  unsigned last_seat;    /* of the kernel that ends when the dispatcher is next idle, or 0 */
  uint32_t unfinished[CHIP_SEATS], unreported[CHIP_SEATS]; /* blocks */
  BlockOut out;                                            /* its last answer */
  uint64_t due;           /* the next cycle in which it must be clocked, at the latest */
  uint64_t next_sample;   /* NEVER if it reads no feedback */
  uint64_t next_change;   /* the first of the cycles below */
  SmMask setting_up;      /* a block's warps, until accepts_at */
  SmMask ending;          /* those with a report, the first of which is due at reports_at */
  SmMask finished;        /* those of them with one that is due */
  SmMask out_of_barriers; /* for a dispatcher that takes one kernel */
  SmMask all;
  uint64_t accepts_at[BLOCK_MAX_SMS], reports_at[BLOCK_MAX_SMS];
  uint8_t blocks_on[BLOCK_MAX_SMS]; /* delivered, and not yet reported done */
  Reports *reports;                 /* by SM */
  BlockIn in;
} Dispatch;

void dispatch_attach(Dispatch *dispatch, Chip *chip, Sm *const *sms, Counters *counters,
                     BlockPort *port);

/* The dispatcher has had no kernel, and gets one in cycle `now`. */
void dispatch_start_running(Dispatch *dispatch, uint64_t now);

/* Whether it can be told of a kernel in its next cycle, and tells it. */
bool dispatch_is_open(const Dispatch *dispatch);
void dispatch_launch(Dispatch *dispatch, unsigned seat, const KernelRun *run);

void dispatch_note_finished(Dispatch *dispatch, unsigned seat, const BlockRun *block);

/* Whether some kernel has no block left that it has not been told of, and so is about to finish. */
bool dispatch_nears_an_end(const Dispatch *dispatch);

typedef struct {
  uint64_t finished; /* the seats whose kernels it has finished */
  Delivery delivery; /* for no seat, if there is none */
} DispatchResult;

/* Clocks the dispatcher, before the SMs run cycle `now`. Cycles before dispatch->due may be left
 * out, and at next_sample the SMs must be level with it. Returns false if the port stops
 * the run. */
bool dispatch_cycle(Dispatch *dispatch, uint64_t now, DispatchResult *result);
