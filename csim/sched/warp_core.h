/* The part of a warp scheduler's C reference that all policies share: issue, fetch, barriers and
 * `quiet`, as under "Common to all policies" in docs/warp-policies.md. A policy gives its
 * WarpRules.
 *
 * A policy with state of its own declares a struct that starts with a WarpCore, and casts to it. */
#pragma once

#include <stddef.h>

#include "csim/sched/warp_table.h"

typedef enum { ISSUE_SP, ISSUE_SFU, ISSUE_LSU, ISSUE_CLASSES } IssueClass;

typedef struct WarpCore WarpCore;

/* Every function sees the state at the start of the cycle, and its inputs in core->in. `choose`,
 * `fetch` and `clock` also see core->eligible. Only `choose` is required. */
typedef struct {
  size_t size;                   /* of the policy's struct, which starts zeroed; 0 for none */
  void (*reset)(WarpCore *core); /* sets the state that does not start at zero */
  /* The live warps to keep from issuing. */
  WarpMask (*hold)(const WarpCore *core, const WarpIn *in);
  /* One of `eligible`, which holds warps of `slot` only, and at least one. */
  unsigned (*choose)(const WarpCore *core, unsigned slot, WarpMask eligible);
  /* One of `fetchable`, which is not empty; the default is warp_fetch_in_turn. A policy that gives
   * its own, and has slot_fetch in `reads`, is asked for each slot while that input is high. */
  unsigned (*fetch)(const WarpCore *core, WarpMask fetchable);
  /* Moves the policy's state on, given this cycle's outputs. It may set out->demand and out->stats,
   * and clears out->quiet if it is still busy. */
  void (*clock)(WarpCore *core, const WarpIn *in, WarpOut *out);
  InputSet reads; /* as in WarpPort */
} WarpRules;

struct WarpCore {
  WarpPort port;
  WarpRules rules;
  const WarpIn *in;  /* this cycle's */
  WarpMask eligible; /* in this cycle: ready, not waiting, not held, and served by a free unit */
  WarpMask slot_warps[WARP_MAX_SLOTS];
  WarpMask last;                 /* each slot's latest warp to issue, until it exits */
  WarpMask latest;               /* the same, even then */
  WarpMask after_fetch;          /* the warps numbered above the latest fetched for */
  WarpMask after_slot_fetch;     /* the same in each slot, for fetches with slot_fetch */
  unsigned owner[ISSUE_CLASSES]; /* the slot that each class serves first */
  unsigned settling;             /* cycles until the last event has had all its effects */
  bool completes;                /* the barrier of table.check completes in this cycle */
  WarpParams params;
  uint8_t slot_of[WARP_MAX_WARPS];
  WarpMask served[WARP_MAX_SLOTS][WARP_MAX_SLOTS + 1]; /* by a class, given its owner and units */
  uint8_t next_owner[WARP_MAX_SLOTS]
                    [1 << WARP_MAX_SLOTS]; /* by owner, and the slots that want it */
  WarpTable table;
};

WarpPort *warp_core_create(const WarpParams *params, const WarpRules *rules);

/* The choices of gto and lrr, and the common fetch pick, for other policies to build on. */
unsigned warp_choose_greedy(const WarpCore *core, unsigned slot, WarpMask eligible);
unsigned warp_choose_in_turn(const WarpCore *core, unsigned slot, WarpMask eligible);
unsigned warp_fetch_in_turn(const WarpCore *core, WarpMask fetchable);

static inline unsigned warp_next_slot(const WarpCore *core, unsigned slot) {
  return slot + 1 == core->params.slots ? 0 : slot + 1;
}

/* "Taking turns": the first slot, counting from `turn`, that has one of `warps`; there must be one.
 */
static inline unsigned warp_slot_in_turn(const WarpCore *core, unsigned turn, WarpMask warps) {
  while (!(warps & core->slot_warps[turn])) turn = warp_next_slot(core, turn);
  return turn;
}
