#include "csim/sched/warp_admission.h"

enum { LEAST_OCW = 2, COUNTER_START = 128, COUNTER_MAX = 255 };

static const AdmissionCycle *ago(const Admission *self, unsigned cycles) {
  return &self->history[(self->now - cycles) % ADMISSION_HISTORY];
}

static AdmissionCycle *this_cycle(Admission *self) {
  return &self->history[self->now % ADMISSION_HISTORY];
}

/* The sets of this cycle. */

static WarpMask fresh(const Admission *self, const WarpIn *in) {
  return in->load & ~ago(self, 1)->still_loading;
}

static WarpMask charged(const Admission *self, const WarpIn *in) {
  WarpMask cached = ago(self, 1)->fit_l1;
  return in->load & ~fresh(self, in) & self->divergent & ~cached;
}

static WarpMask admitted(const Admission *self, const WarpIn *in) {
  return ago(self, 1)->passed ? ago(self, 3)->nominee & charged(self, in) : 0;
}

/* The three steps of an admission. */

static WarpMask nominate(const Admission *self, WarpMask wanting) {
  if (!wanting) return 0;
  const WarpCore *core = &self->core;
  unsigned slot = warp_slot_in_turn(core, self->turn, wanting);
  return warp_bit(self->policy.favourite(core, wanting & core->slot_warps[slot]));
}

static unsigned price_of(const Admission *self, const WarpIn *in, WarpMask nominee) {
  if (!nominee) return 0;
  const WarpTable *table = &self->core.table;
  unsigned warp = bits_first(nominee);
  unsigned half = (in->threads[warp] + 1u) / 2;
  return self->policy.learns && table->live & nominee ? half + table->rank[warp] : half;
}

static bool affordable(const Admission *self, const WarpIn *in, unsigned price) {
  return price > 0 && (price + self->reserve <= in->mshr_free || (!self->owing && in->mshr_idle));
}

/* What lasts longer than the history. */

static void keep_budget(Admission *self, const WarpIn *in, WarpMask spender, unsigned demand) {
  if (!self->owing) self->reserve = 0;
  self->reserve += demand;
  if (in->load_done) self->owing &= ~warp_bit(in->load_warp);
  self->owing |= spender;
}

static void classify_loads(Admission *self, const WarpIn *in) {
  FOR_EACH_BIT(warp, fresh(self, in)) {
    unsigned lines = self->reported_lines[in->pc[warp] % ADMISSION_PCS];
    self->divergent = bits_with(self->divergent, warp, lines > self->policy.coherent_lines);
  }
  if (in->load_done && in->load_lines)
    self->reported_lines[in->load_pc % ADMISSION_PCS] = in->load_lines;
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
    if (self->ocw > LEAST_OCW) self->ocw--;
  }
}

static bool settled(const Admission *self, const WarpIn *in) {
  const AdmissionCycle *now = ago(self, 0), *before = ago(self, 1);
  return in->load == before->still_loading && now->passed == before->passed && !now->restless &&
         !before->restless && !ago(self, 2)->restless;
}

void admission_reset(WarpCore *core, AdmissionPolicy policy) {
  Admission *self = (Admission *)core;
  self->policy = policy;
  self->guard.patience = policy.patience;
  self->ocw = LEAST_OCW;
  self->counter = COUNTER_START;
}

WarpMask admission_hold(const WarpCore *core, const WarpIn *in) {
  const Admission *self = (const Admission *)core;
  return guard_apply(&self->guard, (fresh(self, in) | charged(self, in)) & ~admitted(self, in));
}

void admission_clock(WarpCore *core, const WarpIn *in, WarpOut *out) {
  Admission *self = (Admission *)core;
  const AdmissionCycle *before = ago(self, 1);
  WarpMask spender = admitted(self, in) & out->issue;
  WarpMask wanting = charged(self, in) & in->ready & ~core->table.waiting;
  *this_cycle(self) = (AdmissionCycle){
      .still_loading = in->load & ~out->issue,
      .fit_l1 = self->policy.learns ? warp_table_ranked_below(&core->table, self->ocw) : 0,
      .wanting = wanting,
      .nominee = nominate(self, wanting),
      .price = price_of(self, in, before->nominee),
      .passed = !spender && affordable(self, in, before->price),
      .restless = in->load_done || wanting != before->wanting || self->new_favourites,
  };
  if (!settled(self, in)) out->quiet = false;

  if (spender) {
    out->demand = (uint8_t)ago(self, 2)->price;
    self->turn = warp_next_slot(core, self->turn);
  }
  keep_budget(self, in, spender, out->demand);
  classify_loads(self, in);
  if (self->policy.learns && in->load_done && in->load_lines > COHERENT_LINES)
    learn_from_load(self, in);
  guard_clock(&self->guard, in, out);
  self->now++;
}

unsigned admission_oldest(const WarpCore *core, WarpMask warps) {
  return warp_table_oldest(&core->table, warps);
}
