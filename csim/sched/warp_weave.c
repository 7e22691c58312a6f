/* Weave: oaws-dynamic, with blocks that have a warp at a barrier served first, the fetch given to
 * the warp that would issue next, and only wide loads charged. */
#include "csim/sched/warp_admission.h"

typedef struct {
  Admission admission;
  WarpMask urgent;
  unsigned fetch_turn;
} Weave;

static unsigned most_pressing(const WarpCore *core, WarpMask warps) {
  if (warps & core->last) return bits_first(warps & core->last);
  WarpMask urgent = warps & ((const Weave *)core)->urgent;
  return warp_table_oldest(&core->table, urgent ? urgent : warps);
}

static void reset(WarpCore *core) {
  AdmissionPolicy policy = {
      .patience = core->params.weave_patience,
      .coherent_lines = core->params.weave_lines,
      .learns = true,
  };
  admission_reset(core, policy);
}

static unsigned choose(const WarpCore *core, unsigned slot, WarpMask warps) {
  (void)slot;
  WarpMask admitted = warps & admission_admitted(core, core->in);
  return admitted ? bits_first(admitted) : most_pressing(core, warps);
}

static unsigned fetch(const WarpCore *core, WarpMask fetchable) {
  unsigned slot = warp_slot_in_turn(core, ((const Weave *)core)->fetch_turn, fetchable);
  return most_pressing(core, fetchable & core->slot_warps[slot]);
}

static void clock_edge(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Weave *self = (Weave *)core;
  admission_clock(core, in, out);
  if (out->fetch) self->fetch_turn = warp_next_slot(core, self->fetch_turn);

  const WarpTable *table = &core->table;
  if (core->completes) self->urgent &= ~table->block_warps[table->check.block];
  if (in->arrive && in->arrive_waits) self->urgent |= table->block_warps[in->event_block];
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
