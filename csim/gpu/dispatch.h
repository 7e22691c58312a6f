/* The model's side of the block port: drives the dispatcher's inputs, and delivers its blocks. */
#pragma once
#include "csim/sm/sm.h"

/* Start with `chip`, `sms` and `port` set. */
typedef struct {
  Chip *chip;
  Sm *const *sms;
  BlockPort *port;
  BlockOut out;         /* its last answer */
  uint64_t next_sample; /* NEVER if it reads no feedback */
  SmMask out_of_barriers;
  uint8_t blocks_on[BLOCK_MAX_SMS]; /* delivered, and not yet reported done */
  BlockIn in;
} Dispatch;

/* The chip's kernel is to be announced in cycle `now`. */
void dispatch_launch(Dispatch *dispatch, uint64_t now);

/* Clocks the dispatcher, before the SMs run cycle `now`. A cycle may be left out unless it is
 * next_sample or chip->is_dispatch_due is set. Returns false if the port stops the run. */
bool dispatch_cycle(Dispatch *dispatch, uint64_t now);
