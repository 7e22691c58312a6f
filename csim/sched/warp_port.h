/* The port between one SM and its warp scheduler.
 *
 * The C references, the Verilated modules and the lockstep pair all implement it. Field `foo` is
 * the Verilog port foo_i or foo_o. warp_signals.def lists them, and docs/warp-port.md has the rules
 * and a timing diagram. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "csim/sched/port_common.h"

enum {
  WARP_PORT_VERSION = 3,
  WARP_MAX_WARPS = 64,
  WARP_MAX_BLOCKS = 32,
  WARP_MAX_SLOTS = 4,
  WARP_MAX_BARRIERS = 64,
  WARP_MAX_BUFFERED = 16,
};

typedef enum {
#define WARP_POLICY(ID, ...) WARP_##ID,
#include "csim/sched/warp_policies.def"
  WARP_POLICY_COUNT
} WarpPolicy;

/* A set of warps: warp w is bit w. */
typedef uint64_t WarpMask;

static inline WarpMask warp_bit(unsigned warp) { return UINT64_C(1) << warp; }

static inline bool warp_mask_has(WarpMask mask, unsigned warp) { return mask >> warp & 1; }

/* What a scheduler is built for. Each number is the Verilog parameter of that name in capitals. */
typedef struct {
  WarpPolicy policy;
  uint32_t warps, blocks; /* the most that are resident at once */
  uint32_t slots;         /* warp w issues in slot w % slots */
#define POLICY_KEY(policy, name, ...) uint32_t policy##_##name;
#include "csim/sched/warp_policies.def"
} WarpParams;

/* BARRIERS, the size of the pool that an SM's blocks share. A block that names barriers 0 to n - 1
 * owns n of them. */
static inline uint32_t warp_barrier_count(uint32_t blocks) { return blocks < 8 ? 16 : 2 * blocks; }

/* The values of the input `unit`. */
typedef enum {
  WARP_UNIT_INTEGER,
  WARP_UNIT_F32,
  WARP_UNIT_F64,
  WARP_UNIT_SFU,
  WARP_UNIT_TENSOR,
  WARP_UNIT_MEMORY,
} WarpUnit;

/* The state at the start of a cycle; it never depends on that cycle's outputs. An optional input
 * that the scheduler does not say it reads may hold anything. */
typedef struct {
#define PORT_TABLE "csim/sched/warp_signals.def"
#define ON_INPUT(optional, is_array, type, name, ...) \
  INPUT_FIELD_##is_array(type, name, WARP_MAX_WARPS)
#include "csim/sched/rows.def"
} WarpIn;

/* Picks are always taken. */
typedef struct {
#define PORT_TABLE "csim/sched/warp_signals.def"
#define ON_OUTPUT(type, name, ...) type name;
#include "csim/sched/rows.def"
  uint32_t stats[PORT_MAX_STATS];
} WarpOut;

enum {
#define PORT_TABLE "csim/sched/warp_signals.def"
#define ON_INPUT(optional, is_array, type, name, ...) WARP_INPUT_##name,
#include "csim/sched/rows.def"
  WARP_INPUTS
};

/* As in WARP_READS(pc) | WARP_READS(miss_tag). A detail brings its event with it. */
#define WARP_READS(name) ((InputSet)1 << WARP_INPUT_##name)

/* The input unit_free of an SM whose slots share all three pipelines. */
static inline uint32_t warp_units_free(const WarpIn *in, unsigned slots, bool sfu_runs_f64) {
  uint8_t room[WARP_UNIT_MEMORY + 1] = {0};
  room[WARP_UNIT_INTEGER] = room[WARP_UNIT_F32] = in->sp_free;
  room[WARP_UNIT_F64] = sfu_runs_f64 ? in->sfu_free : in->sp_free;
  room[WARP_UNIT_SFU] = in->sfu_free;
  room[WARP_UNIT_MEMORY] = in->lsu_free;
  uint32_t free_units = 0;
  for (unsigned unit = 0; unit < sizeof room; unit++)
    if (room[unit]) free_units |= ((1u << slots) - 1) << unit * slots;
  return free_units;
}

/* A scheduler is made at power-on, and keeps its state from kernel to kernel. */
typedef struct WarpPort WarpPort;
struct WarpPort {
  /* One clock: fills `out` from `in` and the state, then moves the state on. Returns false to stop
   * the run; whoever made the port holds the reason. */
  bool (*step)(WarpPort *port, const WarpIn *in, WarpOut *out);
  void (*destroy)(WarpPort *port);
  InputSet reads;      /* optional inputs; a user's file also gets every field that it names */
  unsigned stat_count; /* set by Heddle */
};
