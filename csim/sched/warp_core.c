#include "csim/sched/warp_core.h"

#include "base/alloc.h"

enum { SETTLING_CYCLES = 2 };

static WarpMask warps_above(unsigned warp) { return ~UINT64_C(1) << warp; }

/* The first of `warps` that is in `ahead`, or else the first of all. */
static unsigned first_wrapping(WarpMask warps, WarpMask ahead) {
  return bits_first(warps & ahead ? warps & ahead : warps);
}

unsigned warp_choose_in_turn(const WarpCore *core, unsigned slot, WarpMask eligible) {
  return first_wrapping(eligible, core->after_issue[slot]);
}

unsigned warp_choose_greedy(const WarpCore *core, unsigned slot, WarpMask eligible) {
  (void)slot;
  if (eligible & core->last) return bits_first(eligible & core->last);
  return warp_table_oldest(&core->table, eligible);
}

unsigned warp_fetch_in_turn(const WarpCore *core, WarpMask fetchable) {
  return first_wrapping(fetchable,
                        core->in->slot_fetch ? core->after_slot_fetch : core->after_fetch);
}

/* The first slot after `owner` that wants the class; the owner itself if no other does. */
static unsigned next_owner(const WarpCore *core, unsigned owner, WarpMask wanting, unsigned units) {
  WarpMask own = core->slot_warps[owner];
  if (!(wanting & ~own) || (wanting & own && units == 0)) return owner;
  return warp_slot_in_turn(core, owner, wanting & ~own);
}

/* Those of `wanting` whose slot gets one of a class's free units. Moves the class's owner on. */
static inline WarpMask serve(WarpCore *core, IssueClass unit, WarpMask wanting, unsigned units,
                             WarpOut *out) {
  if (!wanting) return 0;
  unsigned owner = core->owner[unit];
  core->owner[unit] = next_owner(core, owner, wanting, units);
  if (core->owner[unit] != owner) out->quiet = false;
  return wanting & core->served[owner][MIN(units, WARP_MAX_SLOTS)];
}

static WarpMask eligible_warps(WarpCore *core, const WarpIn *in, WarpOut *out) {
  WarpMask able = in->ready & ~out->waiting & ~out->held;
  return serve(core, ISSUE_SP, able & ~in->sfu & ~in->lsu, in->sp_free, out) |
         serve(core, ISSUE_SFU, able & in->sfu, in->sfu_free, out) |
         serve(core, ISSUE_LSU, able & in->lsu, in->lsu_free, out);
}

static WarpMask choose_warps(const WarpCore *core, WarpMask eligible) {
  WarpMask issue = 0;
  for (unsigned slot = 0; slot < core->params.slots; slot++) {
    WarpMask own = eligible & core->slot_warps[slot];
    if (own) issue |= warp_bit(core->rules.choose(core, slot, own));
  }
  return issue;
}

static WarpMask choose_fetches(const WarpCore *core, WarpMask fetchable) {
  if (!core->in->slot_fetch) return warp_bit(core->rules.fetch(core, fetchable));
  WarpMask fetch = 0;
  while (fetchable) {
    WarpMask own = fetchable & core->slot_warps[core->slot_of[bits_first(fetchable)]];
    fetch |= warp_bit(core->rules.fetch(core, own));
    fetchable &= ~own;
  }
  return fetch;
}

static void remember_picks(WarpCore *core, const WarpOut *out) {
  FOR_EACH_BIT(warp, out->issue) {
    unsigned slot = core->slot_of[warp];
    core->last = (core->last & ~core->slot_warps[slot]) | warp_bit(warp);
    core->after_issue[slot] = warps_above(warp);
  }
  if (!core->in->slot_fetch) {
    if (out->fetch) core->after_fetch = warps_above(bits_first(out->fetch));
    return;
  }
  FOR_EACH_BIT(warp, out->fetch) {
    WarpMask own = core->slot_warps[core->slot_of[warp]];
    core->after_slot_fetch = (core->after_slot_fetch & ~own) | (warps_above(warp) & own);
  }
}

static bool step(WarpPort *port, const WarpIn *in, WarpOut *out) {
  WarpCore *core = (WarpCore *)port;
  WarpTable *table = &core->table;
  bool event = in->launch || in->exit || in->arrive;

  core->in = in;
  core->completes = warp_table_completes(table);
  out->waiting = table->waiting;
  out->released = core->completes ? table->barriers[table->check.barrier].waiting : 0;
  out->held = core->rules.hold ? core->rules.hold(core, in) : 0;
  out->quiet = !in->fetchable && !event && !core->settling;
  core->eligible = eligible_warps(core, in, out);
  out->issue = choose_warps(core, core->eligible);
  out->fetch = in->fetchable ? choose_fetches(core, in->fetchable) : 0;
  out->demand = 0;
  if (out->issue) out->quiet = false;

  if (core->rules.clock) core->rules.clock(core, in, out);
  remember_picks(core, out);
  if (event || core->settling) {
    if (in->exit) core->last &= ~warp_bit(in->event_warp);
    warp_table_clock(table, in, core->completes);
    core->settling = event ? SETTLING_CYCLES : core->settling - 1;
  }
  return true;
}

static void destroy(WarpPort *port) { free(port); }

static void lay_out_slots(WarpCore *core) {
  unsigned slots = core->params.slots;
  for (unsigned warp = 0; warp < core->params.warps; warp++) {
    core->slot_of[warp] = (uint8_t)(warp % slots);
    core->slot_warps[warp % slots] |= warp_bit(warp);
  }
  for (unsigned owner = 0; owner < slots; owner++)
    for (unsigned units = 0; units < WARP_MAX_SLOTS; units++)
      core->served[owner][units + 1] =
          core->served[owner][units] | core->slot_warps[(owner + units) % slots];
}

WarpPort *warp_core_create(const WarpParams *params, const WarpRules *rules) {
  WarpCore *core = xaligned(MAX(rules->size, sizeof *core));
  core->port = (WarpPort){step, destroy, .reads = rules->reads};
  core->rules = *rules;
  if (!rules->fetch) {
    core->rules.fetch = warp_fetch_in_turn;
    core->port.reads |= WARP_READS(slot_fetch);
  }
  core->params = *params;
  lay_out_slots(core);
  warp_table_reset(&core->table);
  if (rules->reset) rules->reset(core);
  return &core->port;
}
