/* The rules of the ports (tb/checkers/rules.def), checked with no reference.
 *
 * A monitor follows a unit from reset by its inputs and outputs alone. It holds the unit to what
 * every scheduler must obey, and holds a bench to what the model promises. */
#pragma once

#include <stdio.h>

#include "tb/cosim/port/port.h"

#define DECLARE_STATE(type, name, width) type name;

typedef struct {
#define RULES "tb/checkers/warp_rules.def"
#define ON_STATE DECLARE_STATE
#define ON_STATE_EACH(type, name, width, count) type name[WARP_MAX_##count];
#include "tb/checkers/rules.def"

  InputSet reads;
  WarpMask slots[WARP_MAX_SLOTS]; /* the warps of each issue slot */
  bool in_kernel;
  WarpMask issued;     /* in the last cycle */
  WarpMask loading;    /* warps whose `load` bit must stay high */
  unsigned loads_owed; /* issued, and not yet reported */
  uint64_t launches, launched_at[WARP_MAX_WARPS];
  uint8_t block_of[WARP_MAX_WARPS];
  uint64_t block_barriers[WARP_MAX_BLOCKS];
} WarpMonitor;

typedef struct {
#define RULES "tb/checkers/block_rules.def"
#define ON_STATE DECLARE_STATE
#include "tb/checkers/rules.def"

  InputSet reads;
  /* The unit is specified to count barriers itself. Repairs then leave an SM ready although its
   * barriers are used up, or no bench would test that count. */
  bool counts_barriers;
  uint32_t barrier_capacity; /* blocks of the kernel for which an SM has barriers */
  uint32_t sm_capacity;      /* in its blocks */
  uint32_t undelivered;
  uint64_t *delivered; /* a bit for each block */
  uint8_t resident[BLOCK_MAX_SMS];
  uint32_t (*numbers)[BLOCK_MAX_PER_SM]; /* of each SM's residents, if done_block is read */
  unsigned residents;
  SmMask still_ready;
} BlockMonitor;

#undef DECLARE_STATE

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
const char *warp_monitor_check(const WarpMonitor *was, const WarpIn *in, const WarpOut *out,
                               bool drifted);
void warp_monitor_clock(WarpMonitor *next, const WarpIn *in, const WarpOut *out);
void warp_monitor_repair(const WarpMonitor *monitor, const WarpParams *params, const WarpIn *before,
                         WarpIn *in);
void warp_monitor_describe(const WarpMonitor *monitor, FILE *stream);
void block_monitor_start(BlockMonitor *monitor, const BlockParams *params, InputSet reads);
void block_monitor_free(BlockMonitor *monitor);
const char *block_monitor_check(const BlockMonitor *was, const BlockParams *size, const BlockIn *in,
                                const BlockOut *out, bool drifted);
void block_monitor_clock(BlockMonitor *next, const BlockParams *size, const BlockIn *in,
                         const BlockOut *out);
void block_monitor_repair(const BlockMonitor *monitor, const BlockParams *params, BlockIn *in);
void block_monitor_describe(const BlockMonitor *monitor, const BlockParams *params, FILE *stream);
