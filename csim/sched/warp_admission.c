#include "csim/sched/warp_admission.h"

enum { PC_ENTRIES = 64, OAWS_COHERENT_LINES = 2, SETTLING_CYCLES = 2 };
enum { FEWEST_CACHED_WARPS = 2, COUNTER_START = 128, COUNTER_MAX = 255 };

static unsigned oldest(const WarpCore *core, WarpMask warps) {
  return warp_table_oldest(&core->table, warps);
}

void admission_reset(Admission *admission, WarpCore *core, uint32_t patience) {
  core->port.reads |= WARP_READS(load) | WARP_READS(pc) | WARP_READS(threads) |
                      WARP_READS(mshr_free) | WARP_READS(mshr_idle) | WARP_READS(load_warp) |
                      WARP_READS(load_pc) | WARP_READS(load_lines);
  *admission = (Admission){
      .guard.patience = patience, .coherent_lines = OAWS_COHERENT_LINES, .favourite = oldest};
}

static WarpMask charged_warps(const Admission *admission, const WarpIn *in) {
  return in->load & admission->seen & admission->divergent & ~admission->cached;
}

static WarpMask admitted_warp(const Admission *admission, const WarpIn *in) {
  return admission->fits ? admission->offered.warp & charged_warps(admission, in) : 0;
}

WarpMask admission_hold(const Admission *admission, const WarpIn *in) {
  WarpMask fresh = in->load & ~admission->seen;
  WarpMask held = (fresh | charged_warps(admission, in)) & ~admitted_warp(admission, in);
  return guard_apply(&admission->guard, held);
}

static void classify_loads(Admission *admission, const WarpIn *in, WarpMask issue) {
  FOR_EACH_BIT(warp, in->load & ~admission->seen) {
    bool divergent = bits_has(admission->divergent_pcs, in->pc[warp] % PC_ENTRIES);
    admission->divergent = bits_with(admission->divergent, warp, divergent);
  }
  admission->seen = in->load & ~issue;
  if (in->load_done && in->load_lines)
    admission->divergent_pcs = bits_with(admission->divergent_pcs, in->load_pc % PC_ENTRIES,
                                         in->load_lines > admission->coherent_lines);
}

static Bid price_candidate(const Admission *admission, const WarpTable *table, const WarpIn *in) {
  if (!admission->candidate) return (Bid){0};
  unsigned warp = bits_first(admission->candidate);
  unsigned mshrs = (in->threads[warp] + 1u) / 2;
  if (admission->charge_rank && warp_mask_has(table->live, warp)) mshrs += table->rank[warp];
  return (Bid){admission->candidate, mshrs};
}

static WarpMask pick_candidate(const Admission *admission, const WarpCore *core, WarpMask wanting) {
  if (!wanting) return 0;
  unsigned slot = warp_slot_in_turn(core, admission->turn, wanting);
  return warp_bit(admission->favourite(core, wanting & core->slot_warps[slot]));
}

/* With nothing outstanding any load is affordable, or one larger than the L1 would never issue. */
static bool affordable(const Admission *admission, const WarpIn *in, unsigned mshrs) {
  return mshrs + admission->reserved <= in->mshr_free || (!admission->owing && in->mshr_idle);
}

static void update_budget(Admission *admission, const WarpIn *in, Bid spent) {
  admission->reserved = (admission->owing ? admission->reserved : 0) + spent.mshrs;
  if (in->load_done) admission->owing &= ~warp_bit(in->load_warp);
  admission->owing |= spent.warp;
}

void admission_clock(Admission *admission, const WarpCore *core, const WarpIn *in, WarpOut *out) {
  WarpMask wanting = charged_warps(admission, in) & in->ready & ~core->table.waiting;
  Bid spent = out->issue & admitted_warp(admission, in) ? admission->offered : (Bid){0};
  unsigned price = admission->priced.mshrs;
  bool fits = !spent.warp && price && affordable(admission, in, price);
  bool restless = in->load_done || wanting != admission->wanted || admission->reordered;

  out->demand = (uint8_t)spent.mshrs;
  if (restless || admission->settling || admission->seen != in->load || fits != admission->fits)
    out->quiet = false;

  admission->fits = fits;
  admission->offered = admission->priced;
  admission->priced = price_candidate(admission, &core->table, in);
  admission->candidate = pick_candidate(admission, core, wanting);
  if (spent.warp) admission->turn = warp_next_slot(core, admission->turn);
  update_budget(admission, in, spent);
  classify_loads(admission, in, out->issue);
  guard_clock(&admission->guard, in, out);

  admission->wanted = wanting;
  if (admission->settling) admission->settling--;
  if (restless) admission->settling = SETTLING_CYCLES;
}

void cache_estimate_reset(CacheEstimate *estimate, Admission *admission, WarpCore *core) {
  core->port.reads |= WARP_READS(load_hits) | WARP_READS(load_sets);
  *estimate = (CacheEstimate){.warps = FEWEST_CACHED_WARPS, .counter = COUNTER_START};
  admission->charge_rank = true;
}

static void learn(CacheEstimate *estimate, const WarpIn *in, unsigned most) {
  bool fully_cached = in->load_hits == in->load_lines;
  if (estimate->counter == (fully_cached ? COUNTER_MAX : 0)) {
    estimate->counter = COUNTER_START;
    if (fully_cached && estimate->warps < most) estimate->warps++;
    if (!fully_cached && estimate->warps > FEWEST_CACHED_WARPS) estimate->warps--;
  } else if (fully_cached) {
    estimate->counter++;
  } else {
    bool conflicts = in->load_lines > 2 * in->load_sets;
    estimate->counter = conflicts ? estimate->counter / 2 : estimate->counter - 1;
  }
}

void cache_estimate_clock(CacheEstimate *estimate, Admission *admission, const WarpCore *core,
                          const WarpIn *in) {
  admission->cached = warp_table_ranked_below(&core->table, estimate->warps);
  if (in->load_done && in->load_lines > OAWS_COHERENT_LINES)
    learn(estimate, in, core->params.warps);
}
