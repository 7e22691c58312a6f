#include "csim/sched/warp_admission.h"

enum { COHERENT_LINES = 2 }; /* OAWS calls a load of more lines divergent */
enum { LEAST_OCW = 2, COUNTER_START = 128, COUNTER_MAX = 255 };

/* ---- Quads ---- */

static WarpMask quad_warps(unsigned quad) { return bits_below(QUAD_WARPS) << quad * QUAD_WARPS; }

static unsigned first_of(const Admission *self, WarpMask warps) {
  for (;;) {
    unsigned warp = bits_first(warps);
    warps &= self->older[warp / QUAD_WARPS];
    if (!warps) return warp;
  }
}

static unsigned rank_of(const Admission *self, unsigned warp) {
  WarpMask older = self->older[warp / QUAD_WARPS] & self->core.table.live;
  unsigned rank = warp % QUAD_WARPS;
  for (; older; older &= ~quad_warps(bits_first(older) / QUAD_WARPS)) rank += QUAD_WARPS;
  return rank;
}

static void make_youngest(Admission *self, unsigned quad) {
  for (unsigned other = 0; other < WARP_MAX_WARPS / QUAD_WARPS; other++)
    self->older[other] = (other == quad ? ~(WarpMask)0 : self->older[other]) & ~quad_warps(quad);
}

/* ---- The states of loads ---- */

/* Returns whether any warp is on its way from one state to another. */
static bool move_loads_on(Admission *self, const WarpIn *in, WarpMask issue) {
  WarpMask reading = self->reading & in->load, charged = self->charged & in->load;
  WarpMask known = reading | charged | (self->free & in->load), fresh = in->load & ~known;
  WarpMask wide = charged, first_fresh = 0;
  FOR_EACH_BIT(warp, reading)
    if (self->reported_lines[in->pc[warp] % ADMISSION_PCS] > COHERENT_LINES) wide |= warp_bit(warp);
  for (unsigned slot = 0; fresh && slot < self->core.params.slots; slot++) {
    WarpMask own = fresh & self->core.slot_warps[slot];
    first_fresh |= own & -own;
  }
  self->reading = first_fresh & ~issue;
  self->charged = wide & ~self->cached & ~issue;
  self->free = known & ~self->charged & ~issue;
  return fresh || reading || charged & self->cached;
}

/* ---- Admission ---- */

static bool passes(const Admission *self, const WarpIn *in) {
  return self->price + self->reserve <= in->mshr_free || (!self->reserve && in->mshr_idle);
}

/* Returns whether it will stay as it is. */
static bool move_stage_on(Admission *self, const WarpIn *in, bool spends) {
  WarpMask standing = self->charged & in->load & ~self->core.table.waiting;
  WarpMask wanting = standing & in->ready;
  bool stands = warp_mask_has(standing, self->candidate), was_offered = self->is_offered;
  self->is_offered = false;
  switch (self->stage) {
    case STAGE_SEARCH:
      if (!wanting) return true;
      self->candidate = first_of(self, wanting);
      stands = true;
      break;
    case STAGE_MEASURE:
      self->rank = self->policy.learns ? rank_of(self, self->candidate) : 0;
      self->threads = in->threads[self->candidate];
      break;
    case STAGE_COUNT: break;
    case STAGE_PRICE: self->price = (self->threads + 1) / 2 + self->rank; break;
    case STAGE_TEST:
      stands &= !(wanting & self->older[self->candidate / QUAD_WARPS]);
      self->is_offered = stands && passes(self, in);
      if (!stands || spends) self->stage = STAGE_SEARCH;
      return stands && !self->is_offered && !was_offered;
  }
  self->stage = stands ? self->stage + 1 : STAGE_SEARCH;
  return false;
}

static void learn_from_load(Admission *self, const WarpIn *in) {
  bool all_hit = in->load_hits == in->load_lines;
  if (all_hit && self->counter < COUNTER_MAX) {
    self->counter++;
  } else if (all_hit) {
    self->counter = COUNTER_START;
    if (self->ocw < self->core.params.warps) self->ocw++;
  } else if (self->counter > 0) {
    self->counter = in->load_lines > 2 * in->load_sets ? self->counter / 2 : self->counter - 1;
  } else {
    self->counter = COUNTER_START;
    if (self->ocw == LEAST_OCW) return;
    self->ocw--;
    self->cached = 0;
  }
}

static void take_report(Admission *self, const WarpIn *in) {
  if (in->load_warp == self->debtor) self->reserve = 0;
  if (in->load_lines) self->reported_lines[in->load_pc % ADMISSION_PCS] = in->load_lines;
  if (self->policy.learns && in->load_lines > COHERENT_LINES) learn_from_load(self, in);
}

/* ---- The hooks ---- */

void admission_reset(WarpCore *core, AdmissionPolicy policy) {
  Admission *self = (Admission *)core;
  self->policy = policy;
  self->guard.patience = policy.patience;
  self->ocw = LEAST_OCW;
  self->counter = COUNTER_START;
}

/* One warp or none. */
static WarpMask admitted_warp(const WarpCore *core, const WarpIn *in) {
  const Admission *self = (const Admission *)core;
  return self->is_offered ? warp_bit(self->candidate) & self->charged & in->load : 0;
}

WarpMask admission_hold(const WarpCore *core, const WarpIn *in) {
  const Admission *self = (const Admission *)core;
  return guard_apply(&self->guard, in->load & ~self->free & ~admitted_warp(core, in));
}

unsigned admission_choose(const WarpCore *core, unsigned slot, WarpMask eligible) {
  (void)slot;
  WarpMask admitted = eligible & admitted_warp(core, core->in);
  if (admitted) return bits_first(admitted);
  if (eligible & core->last) return bits_first(eligible & core->last);
  return first_of((const Admission *)core, eligible);
}

void admission_clock(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Admission *self = (Admission *)core;
  bool spends = admitted_warp(core, in) & out->issue;
  bool fits_l1 = self->policy.learns && self->stage == STAGE_PRICE && self->rank < self->ocw;
  unsigned candidate = self->candidate;
  if (spends) out->demand = (uint8_t)self->price;

  /* Each step comes before those that change what it reads. */
  bool is_steady = move_stage_on(self, in, spends);
  if (move_loads_on(self, in, out->issue) || !is_steady || in->load_done || self->had_demand)
    out->quiet = false;
  if (fits_l1) self->cached |= warp_bit(candidate);
  if (in->load_done) take_report(self, in);
  if (spends) {
    self->reserve += out->demand;
    self->debtor = candidate;
  }
  if (in->launch) {
    self->cached &= ~warp_bit(in->launch_warp);
    make_youngest(self, in->launch_warp / QUAD_WARPS);
  }
  self->had_demand = out->demand;
  guard_clock(&self->guard, in, out);
}
