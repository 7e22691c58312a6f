/* Weave: oaws-dynamic, with blocks that have a warp at a barrier served first, the fetch given to
 * the warp that would issue next, and only wide loads charged. */
#include "csim/sched/warp_admission.h"

typedef struct {
  WarpCore core;
  Admission admission;
  CacheEstimate estimate;
  WarpMask urgent;
  unsigned fetch_turn;
} Weave;

static unsigned most_pressing(const WarpCore *core, WarpMask warps) {
  WarpMask urgent = warps & ((const Weave *)core)->urgent;
  return warp_table_oldest(&core->table, urgent ? urgent : warps);
}

static void reset(WarpCore *core) {
  Weave *self = (Weave *)core;
  admission_reset(&self->admission, core, core->params.weave_patience);
  self->admission.coherent_lines = core->params.weave_lines;
  self->admission.favourite = most_pressing;
  cache_estimate_reset(&self->estimate, &self->admission, core);
}

static WarpMask hold(const WarpCore *core, const WarpIn *in) {
  return admission_hold(&((const Weave *)core)->admission, in);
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
  admission_clock(&self->admission, core, in, out);
  cache_estimate_clock(&self->estimate, &self->admission, core, in);
  if (out->fetch) self->fetch_turn = warp_next_slot(core, self->fetch_turn);

  const WarpTable *table = &core->table;
  bool starts_waiting = in->arrive && in->arrive_waits;
  self->admission.reordered = core->completes || starts_waiting;
  if (core->completes) self->urgent &= ~table->block_warps[table->check.block];
  if (starts_waiting) self->urgent |= table->block_warps[in->event_block];
  if (in->launch) self->urgent &= ~warp_bit(in->launch_warp);
}

const WarpRules warp_weave_rules = {
    .size = sizeof(Weave),
    .reset = reset,
    .hold = hold,
    .choose = choose,
    .fetch = fetch,
    .clock = clock_edge,
    .reads = WARP_READS(slot_fetch),
};
