#include "csim/sched/warp_core.h"

#include "base/alloc.h"
#include "base/hot.h"
#include "csim/sched/slot_lanes.h"

enum { SETTLING_CYCLES = 2 };

static WarpMask warps_above(unsigned warp) { return ~UINT64_C(1) << warp; }

/* The first of `warps` that is in `ahead`, or else the first of all. */
static unsigned first_wrapping(WarpMask warps, WarpMask ahead) {
  return bits_first(warps & ahead ? warps & ahead : warps);
}

unsigned warp_choose_in_turn(const WarpCore *core, unsigned slot, WarpMask eligible) {
  WarpMask latest = core->latest & core->slot_warps[slot];
  return first_wrapping(eligible, -latest ^ latest);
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

static unsigned slots_with(const WarpCore *core, WarpMask warps) {
  SlotLanes bits =
      (SlotLanes){1, 2, 4, 8} & (SlotLanes)((SLOT_LANES(core->slot_warps) & warps) != 0);
  return (unsigned)ALL_SLOTS(bits);
}

/* All the warps of the slots that have one of these. */
static WarpMask whole_slots(const WarpCore *core, WarpMask warps) {
  SlotLanes whole = SLOT_LANES(core->slot_warps);
  whole &= (SlotLanes)((whole & warps) != 0);
  return ALL_SLOTS(whole);
}

/* Those of `wanting` whose slot gets one of a class's free units. Moves the class's owner on,
 * unless it wants a unit and there is none. */
static inline WarpMask serve(WarpCore *core, IssueClass unit, WarpMask wanting, unsigned units,
                             WarpOut *out) {
  if (!wanting) return 0;
  unsigned owner = core->owner[unit];
  if (units || !(wanting & core->slot_warps[owner]))
    core->owner[unit] = core->next_owner[owner][slots_with(core, wanting)];
  out->quiet &= core->owner[unit] == owner;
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
  bool is_greedy = core->rules.choose == warp_choose_greedy;
  if (is_greedy) {
    issue = eligible & core->last;
    eligible &= ~whole_slots(core, issue);
  }
  while (eligible) {
    unsigned slot = core->slot_of[bits_first(eligible)];
    WarpMask own = eligible & core->slot_warps[slot];
    issue |= warp_bit(is_greedy ? warp_table_oldest(&core->table, own)
                                : core->rules.choose(core, slot, own));
    eligible &= ~own;
  }
  return issue;
}

static WarpMask choose_fetches(const WarpCore *core, WarpMask fetchable) {
  if (!core->in->slot_fetch) return warp_bit(core->rules.fetch(core, fetchable));
  if (core->rules.fetch == warp_fetch_in_turn) {
    SlotLanes own = SLOT_LANES(core->slot_warps) & fetchable, ahead = own & core->after_slot_fetch;
    own = ahead | (own & (SlotLanes)(ahead == 0));
    own &= -own;
    return ALL_SLOTS(own);
  }
  WarpMask fetch = 0;
  for (unsigned slot = 0; slot < core->params.slots; slot++) {
    WarpMask own = fetchable & core->slot_warps[slot];
    if (own) fetch |= warp_bit(core->rules.fetch(core, own));
  }
  return fetch;
}

static void remember_picks(WarpCore *core, const WarpOut *out) {
  WarpMask others = ~whole_slots(core, out->issue);
  core->last = (core->last & others) | out->issue;
  core->latest = (core->latest & others) | out->issue;
  if (!out->fetch) return;
  if (!core->in->slot_fetch) {
    core->after_fetch = warps_above(bits_first(out->fetch));
    return;
  }
  SlotLanes own = SLOT_LANES(core->slot_warps), fetched = own & out->fetch;
  SlotLanes after =
      own & ((-fetched ^ fetched) | ((SlotLanes)(fetched == 0) & core->after_slot_fetch));
  core->after_slot_fetch = ALL_SLOTS(after);
}

HOT_LOOP static bool step(WarpPort *port, const WarpIn *in, WarpOut *out) {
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
  out->quiet &= !out->issue;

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

  /* The first slot after the owner that wants the class; the owner itself if no other does. */
  for (unsigned owner = 0; owner < slots; owner++)
    for (unsigned wanting = 0; wanting < 1U << slots; wanting++) {
      unsigned next = warp_next_slot(core, owner);
      while (next != owner && !bits_has(wanting, next)) next = warp_next_slot(core, next);
      core->next_owner[owner][wanting] = (uint8_t)next;
    }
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
