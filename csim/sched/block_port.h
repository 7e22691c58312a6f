/* The port between the GPU model and a block dispatcher.
 *
 * The C references, the Verilated modules and the lockstep pair all implement it. Field `foo` is
 * the Verilog port foo_i or foo_o. block_signals.def lists them, and docs/block-port.md has the
 * rules and a timing diagram. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "csim/sched/port_common.h"

enum {
  BLOCK_PORT_VERSION = 3,
  BLOCK_MAX_KERNELS = 16,
  BLOCK_MAX_SMS = 256,
  BLOCK_MAX_PER_SM = 32,
  BLOCK_MAX_STEAL_QUEUE = 64,
  BLOCK_MAX_BARRIERS = 16,       /* of one block */
  BLOCK_SAMPLE_CYCLES = 256,     /* the period of the feedback */
  BLOCK_MAX_GRID = INT32_MAX,    /* for x, and for x * y * z */
  BLOCK_MAX_NEED = (1 << 24) - 1 /* registers, or bytes of shared memory */
};

typedef enum {
#define BLOCK_POLICY(id, ...) BLOCK_##id,
#include "csim/sched/block_policies.def"
  BLOCK_POLICY_COUNT
} BlockPolicy;

/* A set of SMs: SM s is bit s % 64 of word s / 64. */
typedef struct {
  uint64_t words[BLOCK_MAX_SMS / 64];
} SmMask;

static inline bool sm_mask_has(const SmMask *mask, unsigned sm) {
  return mask->words[sm / 64] >> sm % 64 & 1;
}

static inline void sm_mask_set(SmMask *mask, unsigned sm, bool member) {
  uint64_t *word = &mask->words[sm / 64];
  *word = (*word & ~(UINT64_C(1) << sm % 64)) | (uint64_t)member << sm % 64;
}

/* Runs its body for each member, lowest first. `break` does not leave the loop. */
#define FOR_EACH_SM_IN(sm, mask)                                                               \
  for (unsigned sm##_word = 0; sm##_word < BLOCK_MAX_SMS / 64; sm##_word++)                    \
    for (uint64_t sm##_rest = (mask)->words[sm##_word]; sm##_rest; sm##_rest &= sm##_rest - 1) \
      for (unsigned sm = 64 * sm##_word + (unsigned)__builtin_ctzll(sm##_rest), sm##_once = 1; \
           sm##_once; sm##_once = 0)

static inline bool sm_mask_any(const SmMask *mask) {
  uint64_t any = 0;
  for (unsigned word = 0; word < BLOCK_MAX_SMS / 64; word++) any |= mask->words[word];
  return any;
}

/* What a dispatcher is built for. Each number is the Verilog parameter of that name in capitals. */
typedef struct {
  BlockPolicy policy;
  uint32_t sms;
  uint32_t sm_blocks, sm_warps, sm_registers, sm_shared; /* what one SM holds; the last in bytes */
#define POLICY_KEY(policy, name, ...) uint32_t policy##_##name;
#include "csim/sched/block_policies.def"
} BlockParams;

/* The state at the start of a cycle; it never depends on that cycle's outputs. An optional input
 * that the dispatcher does not say it reads may hold anything. */
typedef struct {
#define PORT_TABLE "csim/sched/block_signals.def"
#define ON_INPUT(optional, is_array, type, name, ...) \
  INPUT_FIELD_##is_array(type, name, BLOCK_MAX_SMS)
#include "csim/sched/rows.def"
} BlockIn;

typedef struct {
#define PORT_TABLE "csim/sched/block_signals.def"
#define ON_OUTPUT(type, name, ...) type name;
#include "csim/sched/rows.def"
  uint32_t stats[PORT_MAX_STATS];
} BlockOut;

enum {
#define PORT_TABLE "csim/sched/block_signals.def"
#define ON_INPUT(optional, is_array, type, name, ...) BLOCK_INPUT_##name,
#include "csim/sched/rows.def"
  BLOCK_INPUTS
};

/* As in BLOCK_READS(sample) | BLOCK_READS(l1_hits). */
#define BLOCK_READS(name) ((InputSet)1 << BLOCK_INPUT_##name)

/* A dispatcher is made at power-on, and keeps its state from kernel to kernel. */
typedef struct BlockPort BlockPort;
struct BlockPort {
  /* One clock: fills `out` from `in` and the state, then moves the state on. Returns false to stop
   * the run; whoever made the port holds the reason. */
  bool (*step)(BlockPort *port, const BlockIn *in, BlockOut *out);
  void (*destroy)(BlockPort *port);
  InputSet reads;      /* optional inputs; a user's file also gets every field that it names */
  unsigned stat_count; /* set by Heddle */
};
