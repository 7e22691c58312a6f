/* Accounting: what each warp is doing, and so where the issue slots go. It changes no timing. */
#include "csim/sched/slot_lanes.h"
#include "csim/sm/parts.h"
#include "csim/sm/sm.h"

const char *const warp_state_names[] = {
    "empty",
    "issued",
    "not_picked",
#define WAIT(ID, name, help) #name,
#include "csim/sm/waits.def"
};

static inline WarpMask without_unit(const WarpIn *in) {
  return ~in->ready | (in->sp_free ? 0 : ~(in->sfu | in->lsu)) | (in->sfu_free ? 0 : in->sfu) |
         (in->lsu_free ? 0 : in->lsu);
}

static inline WarpMask warps_in(const Sm *sm, const WarpOut *out, WarpState state) {
  const WarpIn *in = &sm->in;
  WarpMask at_barrier = (out->waiting | sm->events | sm->arriving) & sm->live;
  WarpMask ready = sm->ready & ~at_barrier, unready = sm->live & ~at_barrier & ~sm->ready;
  WarpMask eligible = ready & ~out->held & ~out->issue;
  WarpMask occluded = sm->lsu.is_refused ? in->lsu & without_unit(in) : 0;
  switch (state) {
    case STATE_ISSUED: return out->issue;
    case STATE_NOT_PICKED: return eligible & ~without_unit(in);
    case STATE_OCCLUDED: return eligible & occluded;
    case STATE_UNIT: return eligible & without_unit(in) & ~occluded;
    case STATE_THROTTLED: return ready & out->held;
    case STATE_FETCH: return unready & ~in->long_wait & ~sm->buffered;
    case STATE_DEPENDENCE: return unready & ~in->long_wait & sm->buffered;
    case STATE_MEMORY: return unready & in->long_wait;
    case STATE_BARRIER: return at_barrier;
    default: return ~sm->live;
  }
}

void sm_states(const Sm *sm, const WarpOut *out, WarpMask states[STATE_COUNT]) {
  for (WarpState state = 0; state < STATE_COUNT; state++)
    states[state] = warps_in(sm, out ? out : &sm->out, state);
}

uint32_t sm_warp_pc(const Sm *sm, unsigned warp) {
  return bits_has(sm->live, warp) ? sm->warps[warp].pc : 0;
}

/* Whether the refused request keeps another warp's from the L1. */
static bool is_occluding(const Sm *sm) {
  const Lsu *lsu = &sm->lsu;
  uint32_t warp = lsu->stages[lsu->stage_head].op->warp;
  return lsu->stages[(lsu->stage_head + lsu->stage_count - 1) & lsu->stage_mask].op->warp != warp ||
         (lsu->queue_count && lsu->queue[lsu->queue_head]->warp != warp) ||
         warps_in(sm, &sm->out, STATE_OCCLUDED) & ~bit(warp);
}

/* Charges each waiting warp to its next instruction, or to the barrier at which it waits. */
static void sample(Sm *sm, uint64_t now) {
  uint64_t late = (now - sm->account.next_sample) % PC_SAMPLE_CYCLES;
  sm->account.next_sample = now - late + PC_SAMPLE_CYCLES;
  if (late) return; /* the SM slept through it, having no warps */
  for (WarpState state = STATE_NOT_PICKED; state < STATE_COUNT; state++)
    FOR_EACH_BIT(w, warps_in(sm, &sm->out, state)) {
      const SmWarp *warp = &sm->warps[w];
      uint32_t pc = state == STATE_BARRIER ? sm->event_pcs[w] : warp->pc;
      sm->books->profiles[warp->seat][pc].cycles[state] += PC_SAMPLE_CYCLES;
    }
}

static bool is_watched(const Sm *sm) {
  const Observer *observer = sm->chip->observer;
  return observer && sm_mask_has(&observer->watched, sm->index) && observer->warp_changed;
}

static void tell_observer(Sm *sm, uint64_t now) {
  WarpMask states[STATE_COUNT], *observed = sm->account.observed;
  sm_states(sm, NULL, states);
  for (WarpState state = 0; state < STATE_COUNT; state++) {
    FOR_EACH_BIT(w, states[state] & ~observed[state]) {
      SmNote note = {NOTE_WARP_CHANGED, .warp = (uint8_t)w, .state = (uint8_t)state, .cycle = now,
                     .block = sm->blocks[sm->warps[w].block].run};
      arrput(*sm->notes, note);
    }
    observed[state] = states[state];
  }
}

/* For each slot, the first state from STATE_ISSUED on that one of its warps is in. */
static void find_slot_states(Sm *sm) {
  SlotLanes warps = SLOT_LANES(sm->slot_warps), passed = {0};
  WarpMask so_far = 0;
#pragma GCC unroll 16
  for (WarpState state = STATE_ISSUED; state < STATE_COUNT; state++) {
    so_far |= warps_in(sm, &sm->out, state);
    passed -= (SlotLanes)((warps & so_far) == 0);
  }
  passed = (passed + STATE_ISSUED) & (SlotLanes)(passed != STATE_COUNT - STATE_ISSUED);
  memcpy(sm->account.slot_states, &passed, sizeof passed);
}

static void charge_stall(Counters *counters, WarpState state, uint64_t cycles) {
  switch (state) {
    case STATE_EMPTY: counters->stall_idle += cycles; break;
    case STATE_NOT_PICKED: counters->stall_unit += cycles; break; /* another slot took the unit */
#define WAIT(ID, name, help) \
  case STATE_##ID: counters->stall_##name += cycles; break;
#include "csim/sm/waits.def"
    default: break;
  }
}

/* A slot's stall is that of the first warp in the slot's state. */
__attribute__((noinline)) static void find_payers(Sm *sm) {
  Account *account = &sm->account;
  for (unsigned slot = 0; slot < sm->slots; slot++) {
    WarpMask warps =
        warps_in(sm, &sm->out, (WarpState)account->slot_states[slot]) & sm->slot_warps[slot];
    account->slot_payers[slot] =
        account->slot_states[slot] == STATE_EMPTY ? 0 : sm->warps[bits_first(warps)].seat;
  }
  account->at_barrier = sm->out.waiting;
  account->barrier_warps = 0;
  if (account->lacks_mshr)
    account->payer = sm->warps[sm->lsu.stages[sm->lsu.stage_head].op->warp].seat;
}

__attribute__((noinline)) static void charge_payers(Sm *sm, uint64_t span) {
  Account *account = &sm->account;
  for (unsigned slot = 0; slot < sm->slots; slot++) {
    charge_stall(&sm->books->counters[account->slot_payers[slot]],
                 (WarpState)account->slot_states[slot], span);
    account->settled[account->slot_states[slot]] += span;
  }
  FOR_EACH_BIT(w, account->at_barrier) counters_of(sm, w)->barrier_wait_cycles += span;
}

/* Charges all but the slots for the time since the last call, which it returns. */
static uint64_t close_waits(Sm *sm, uint64_t end) {
  Account *account = &sm->account;
  Counters *counters = &sm->books->counters[account->payer];
  uint64_t span = end - account->since;
  account->since = end;
  counters->barrier_wait_cycles += span * account->barrier_warps;
  if (account->lacks_mshr) {
    counters->mshr_stall_cycles += span;
    counters->occlusion_cycles += span * account->is_occluding;
  }
  if (account->is_shared && span) charge_payers(sm, span);
  return span;
}

static void close_span(Sm *sm, uint64_t end) {
  uint64_t span = close_waits(sm, end);
  for (unsigned slot = 0; slot < sm->slots; slot++)
    sm->account.slot_cycles[sm->account.slot_states[slot]] += span;
}

void account_cycle(Sm *sm, uint64_t now) {
  Account *account = &sm->account;
  close_span(sm, now);
  find_slot_states(sm);
  account->barrier_warps = bits_count(sm->out.waiting);
  account->lacks_mshr = sm->lsu.lacks_mshr;
  account->is_occluding = account->lacks_mshr && is_occluding(sm);
  if (account->is_shared) find_payers(sm);
  if (now >= account->next_sample) sample(sm, now);
  if (is_watched(sm)) tell_observer(sm, now);
}

SmFeedback sm_feedback(Sm *sm, uint64_t end) {
  close_span(sm, end);
  const uint64_t *cycles = sm->account.slot_cycles;
  SmFeedback before = sm->fed_back, *total = &sm->fed_back;
  *total = (SmFeedback){cycles[STATE_MEMORY] + cycles[STATE_OCCLUDED],
                        cycles[STATE_EMPTY] + cycles[STATE_BARRIER], sm->lsu.load_lines,
                        sm->lsu.load_hits};
  return (SmFeedback){total->memory_slots - before.memory_slots,
                      total->idle_slots - before.idle_slots, total->load_lines - before.load_lines,
                      total->load_hits - before.load_hits};
}

void sm_start_counting(Sm *sm, uint64_t start) {
  Account *account = &sm->account;
  *account = (Account){.since = start, .next_sample = start + sm->index * 17 % PC_SAMPLE_CYCLES};
  account->observed[STATE_EMPTY] = UINT64_MAX;
}

void account_settle(Sm *sm, uint64_t now) {
  Account *account = &sm->account;
  close_span(sm, now);
  for (WarpState state = 0; state < STATE_COUNT; state++) {
    uint64_t cycles = account->slot_cycles[state] - account->settled[state];
    if (cycles) charge_stall(&sm->books->counters[account->payer], state, cycles);
    account->settled[state] += cycles;
  }
}
