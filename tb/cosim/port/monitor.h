/* The rules of the ports (docs/warp-port.md, docs/block-port.md), checked with no reference.
 *
 * A monitor follows a unit from reset by its inputs and outputs alone. It holds the unit to what
 * every scheduler must obey, and holds a bench to what the model promises. */
#pragma once

#include <stdio.h>

#include "tb/cosim/port/port.h"

/* A unit with work that nothing stands in the way of must do some within this many cycles. */
enum { MONITOR_PATIENCE = 10000 };

typedef struct {
  InputSet reads;
  bool in_kernel;
  WarpMask issued;                /* in the last cycle */
  WarpMask slots[WARP_MAX_SLOTS]; /* the warps of each issue slot */
  WarpMask live, waiting;
  struct {
    WarpMask warps, sfu, lsu;
  } overlooked;     /* could have issued in the last cycle, in which none did */
  WarpMask loading; /* warps whose `load` bit must stay high */
  uint64_t launches, launched_at[WARP_MAX_WARPS];
  uint8_t block_of[WARP_MAX_WARPS];
  int open_block; /* the one being launched, or -1 */
  struct {
    WarpMask warps;
    uint64_t barriers;
    int whole; /* the barrier at which it waits for all its warps, or -1 */
  } blocks[WARP_MAX_BLOCKS];
  struct {
    WarpMask waiters;
    unsigned arrived;
  } barriers[WARP_MAX_BARRIERS];
  struct {
    bool due;
    unsigned barrier, block, warps;
  } check;
  unsigned loads_owed;          /* issued, and not yet reported */
  unsigned unissued, unfetched; /* cycles in a row in which the unit could have, and did not */
} WarpMonitor;

typedef struct {
  InputSet reads;
  bool may_be_busy; /* `idle` has not risen since the last launch */
  struct {
    uint32_t grid_x, grid_y, grid_z;
  } kernel;
  uint32_t barrier_capacity; /* blocks of it for which an SM has barriers */
  uint32_t sm_capacity;      /* in its blocks */
  uint32_t undelivered;
  uint64_t *delivered; /* a bit for each block */
  uint8_t resident[BLOCK_MAX_SMS];
  uint32_t (*numbers)[BLOCK_MAX_PER_SM]; /* of each SM's residents, if done_block is read */
  unsigned residents;
  SmMask still_ready;
  unsigned stalled; /* cycles in a row with empty, ready SMs and no progress */
} BlockMonitor;

typedef struct {
  const Port *port;
  bool was_quiet;
  PortOut quiet_out;
  union {
    WarpMonitor warp;
    BlockMonitor block;
  };
  uint64_t quiet_in[PORT_IN_WORDS]; /* packed */
} Monitor;

/* The state after reset. */
void monitor_start(Monitor *monitor, const Port *port);
void monitor_free(Monitor *monitor);

/* The rule that this cycle's outputs break, as a phrase, or NULL. */
const char *monitor_check(const Monitor *monitor, const PortIn *in, const PortOut *out);

/* Moves on from a cycle that broke no rule. */
void monitor_clock(Monitor *monitor, const PortIn *in, const PortOut *out);

/* Changes `in` as little as it can to keep the model's promises, dropping events that cannot
 * happen. `before` holds the previous cycle's inputs. */
void monitor_repair(const Monitor *monitor, const PortIn *before, PortIn *in);

/* Prints, as indented lines, the state that helps to judge a cycle by hand. */
void monitor_describe(const Monitor *monitor, FILE *stream);

/* Each port's part of the above. */
void warp_monitor_start(WarpMonitor *monitor, const WarpParams *params, InputSet reads);
const char *warp_monitor_check(const WarpMonitor *monitor, const WarpIn *in, const WarpOut *out);
void warp_monitor_clock(WarpMonitor *monitor, const WarpIn *in, const WarpOut *out);
void warp_monitor_repair(const WarpMonitor *monitor, const WarpParams *params, const WarpIn *before,
                         WarpIn *in);
void warp_monitor_describe(const WarpMonitor *monitor, FILE *stream);
void block_monitor_start(BlockMonitor *monitor, const BlockParams *params, InputSet reads);
void block_monitor_free(BlockMonitor *monitor);
const char *block_monitor_check(const BlockMonitor *monitor, const BlockParams *params,
                                const BlockIn *in, const BlockOut *out);
void block_monitor_clock(BlockMonitor *monitor, const BlockParams *params, const BlockIn *in,
                         const BlockOut *out);
void block_monitor_repair(const BlockMonitor *monitor, const BlockParams *params, BlockIn *in);
void block_monitor_describe(const BlockMonitor *monitor, const BlockParams *params, FILE *stream);
