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
  bool was_clocked, slot_fetch;
  WarpMask issued;     /* in the last cycle */
  WarpMask loading;    /* warps whose `load` bit must stay high */
  unsigned loads_owed; /* issued, and not yet reported */
  uint64_t launches, launched_at[WARP_MAX_WARPS];
  uint8_t block_of[WARP_MAX_WARPS];
  uint64_t block_barriers[WARP_MAX_BLOCKS];
  uint8_t block_kernel[WARP_MAX_BLOCKS], block_priority[WARP_MAX_BLOCKS];
} WarpMonitor;

typedef struct {
  uint32_t blocks, warps, registers, shared, barriers;
} SmAmounts;

typedef struct {
  uint32_t grid_x, grid_y, grid_z, priority;
  SmAmounts needs; /* of one block; barriers count only for a sharing dispatcher */
  bool is_cooperative;
  uint64_t launch; /* how many came before it */
  uint32_t undelivered, residents;
  uint64_t *delivered; /* a bit for each block */
} MonitoredKernel;

typedef struct {
  uint32_t kernel, number;
} ResidentBlock;

typedef struct {
#define RULES "tb/checkers/block_rules.def"
#define ON_STATE DECLARE_STATE
#include "tb/checkers/rules.def"

  InputSet reads;
  bool is_sharing;
  uint32_t barrier_capacity; /* without sharing: the blocks for which an SM has barriers */
  MonitoredKernel kernels[BLOCK_MAX_KERNELS];
  uint64_t in_flight, waiting, half_placed; /* sets of ids; the last are cooperative */
  unsigned latest, last_served;             /* the ids of the last launch and the last block */
  unsigned overtaken;                       /* the fact `overtakes` */
  uint64_t launches, undelivered;
  SmAmounts used[BLOCK_MAX_SMS];
  ResidentBlock (*residents_of)[BLOCK_MAX_PER_SM];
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

/* How many blocks with `needs` fit an SM beside `used`. */
uint32_t block_monitor_fitting(const BlockParams *params, SmAmounts used, SmAmounts needs);
unsigned block_monitor_count_sms(const SmMask *sms);
