/* Weave: oaws-dynamic, with blocks that have a warp at a barrier served first, the fetch given to
 * the warp that would issue next, and only wide loads charged. */
#include "csim/sched/warp_admission.h"

typedef struct {
  Admission admission;
  WarpMask urgent;
  unsigned fetch_turn;
} Weave;

static unsigned most_pressing(const WarpCore *core, WarpMask warps) {
  WarpMask urgent = warps & ((const Weave *)core)->urgent;
  return warp_table_oldest(&core->table, urgent ? urgent : warps);
}

static void reset(WarpCore *core) {
  AdmissionPolicy policy = {
      .patience = core->params.weave_patience,
      .coherent_lines = core->params.weave_lines,
      .learns = true,
      .favourite = most_pressing,
  };
  admission_reset(core, policy);
}

static unsigned choose(const WarpCore *core, unsigned slot, WarpMask warps) {
  (void)slot;
  return warps & core->last ? bits_first(warps & core->last) : most_pressing(core, warps);
}

static unsigned fetch(const WarpCore *core, WarpMask fetchable) {
  unsigned slot = warp_slot_in_turn(core, ((const Weave *)core)->fetch_turn, fetchable);
  return choose(core, slot, fetchable & core->slot_warps[slot]);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Weave *self = (Weave *)core;
  admission_clock(core, in, out);
  if (out->fetch) self->fetch_turn = warp_next_slot(core, self->fetch_turn);

  const WarpTable *table = &core->table;
  bool starts_waiting = in->arrive && in->arrive_waits;
  self->admission.new_favourites = core->completes || starts_waiting;
  if (core->completes) self->urgent &= ~table->block_warps[table->check.block];
  if (starts_waiting) self->urgent |= table->block_warps[in->event_block];
  if (in->launch) self->urgent &= ~warp_bit(in->launch_warp);
}

const WarpRules warp_weave_rules = {
    .size = sizeof(Weave),
    .reset = reset,
    .hold = admission_hold,
    .choose = choose,
    .fetch = fetch,
    .clock = clock_edge,
    .reads = LEARNING_ADMISSION_READS | WARP_READS(slot_fetch),
};
