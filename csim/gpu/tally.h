/* Adds up a scheduler's own counters over a kernel's cycles. A tally stands in front of the port,
 * so a scheduler with no counters pays nothing. Outputs hold through the cycles that
 * are skipped. */
#pragma once
#include "csim/sched/block_port.h"
#include "csim/sched/warp_port.h"

typedef struct {
  union {
    WarpPort warp;
    BlockPort block;
  };
  void *inner;           /* NULL if the tally is not in use */
  const uint64_t *cycle; /* the present one */
  uint64_t sums[PORT_MAX_STATS];
  uint64_t since;
  uint32_t values[PORT_MAX_STATS];
} PortTally;

/* For a tally with `cycle` set. Each returns the port to use, which owns `port`. */
WarpPort *tally_warp_port(PortTally *tally, WarpPort *port);
BlockPort *tally_block_port(PortTally *tally, BlockPort *port);

/* Counts up to the start of cycle `end`, and no further until the port is clocked again. */
void tally_stop(PortTally *tally, uint64_t end);

/* Moves what it has counted so far to `totals`. */
void tally_take(PortTally *tally, uint64_t totals[PORT_MAX_STATS]);
