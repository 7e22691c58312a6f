/* The model's side of the block port: drives the dispatcher's inputs, and delivers its blocks. */
#pragma once
#include "csim/gpu.h"
#include "csim/sm/sm.h"

typedef struct {
  Chip *chip;
  Sm *const *sms;
  BlockPort *port;
  bool takes_one_kernel; /* it reads only version 1's inputs */
  uint64_t in_flight;    /* a bit for each seat */
  unsigned last_seat;    /* of the kernel that ends when the dispatcher is next idle, or 0 */
  uint32_t unreported[CHIP_SEATS];  /* blocks */
  BlockOut out;                     /* its last answer */
  uint64_t next_sample;             /* NEVER if it reads no feedback */
  SmMask out_of_barriers;           /* for a dispatcher that takes one kernel */
  uint8_t blocks_on[BLOCK_MAX_SMS]; /* delivered, and not yet reported done */
  BlockIn in;
} Dispatch;

void dispatch_attach(Dispatch *dispatch, Chip *chip, Sm *const *sms, BlockPort *port);

/* The dispatcher has had no kernel, and gets one in cycle `now`. */
void dispatch_start_running(Dispatch *dispatch, uint64_t now);

/* Whether it can be told of a kernel in its next cycle, and tells it. */
bool dispatch_is_open(const Dispatch *dispatch);
void dispatch_launch(Dispatch *dispatch, unsigned seat, const KernelRun *run);

/* Clocks the dispatcher, before the SMs run cycle `now`, and gives the seats whose kernels it has
 * finished. A cycle may be left out unless it is next_sample or chip->is_dispatch_due is set.
 * Returns false if the port stops the run. */
bool dispatch_cycle(Dispatch *dispatch, uint64_t now, uint64_t *finished);
