/* An SM's cycle: bring the port's inputs up to date, clock it, and carry out its picks. */
#include "csim/sm/sm.h"

#include "base/hot.h"
#include "csim/sm/foresight.h"
#include "csim/sm/lsu.h"
#include "csim/sm/scoreboard.h"

Sm *sm_create(const Chip *chip, unsigned index, Books *books, SmNote **notes) {
  const GpuConfig *config = &chip->config;
  Sm *sm = arena_take(chip->arena, sizeof *sm);
  sm->chip = chip;
  sm->books = books;
  sm->notes = notes;
  sm->index = index;
  sm->slots = config->sm_slots;
  sm->has_sub_cores = config->sm_sub_cores;
  sm->has_ideal_fetch = config->ideal_fetch;
  sm->fetch_depth = config->fetch_buffer;
  for (unsigned w = 0; w < config->sm_warps; w++) sm->slot_warps[w % config->sm_slots] |= bit(w);
  sm->sp = (Pipes){.units = config->sp_units, .depth = config->sp_queue};
  sm->sfu = (Pipes){.units = config->sfu_units, .depth = config->sfu_queue};
  sm->code = tag_cache_create(chip->arena, config->fetch_cache_sets, config->fetch_cache_ways);
  lsu_create(&sm->lsu, config, chip->arena);
  return sm;
}

void sm_destroy(Sm *sm) {
  if (sm->port) sm->port->destroy(sm->port);
  arrfree(sm->code_requests);
  lsu_destroy(&sm->lsu);
  foresight_destroy(sm);
}

void sm_attach(Sm *sm, WarpPort *port) {
  sm->port = port;
  sm->reads = sm->chip->warp_reads;
  const GpuConfig *config = &sm->chip->config;
  bool is_lent =
      config->fetch_per_slot && !SM_DRIVES(sm, slot_fetch); /* all slots', to one fetch */
  sm->fetch_width = MIN(config->fetch_width * (is_lent ? sm->slots : 1), WARP_MAX_BUFFERED);
}

void sm_resume(Sm *sm, Books *books) {
  for (size_t at = 0; at < offsetof(Sm, code_requests); at += 64)
    __builtin_prefetch((char *)sm + at);
  WarpMask active = sm->live & ~sm->awaiting_lsu & ~sm->out.waiting;
  FOR_EACH_BIT(w, active) {
    const SmWarp *warp = &sm->warps[w];
    __builtin_prefetch(warp->exec);
    __builtin_prefetch(warp->written_at);
    __builtin_prefetch(warp->written_at + 8);
    __builtin_prefetch(warp->written_at + 16);
  }
  FOR_EACH_BIT(w, active) __builtin_prefetch(sm->warps[w].exec->predicates);
  lsu_resume(sm);
  if (sm->books == books) return;
  sm->books = books;
  FOR_EACH_BIT(seat, sm->seats) residents_open_books(sm, seat);
}

void sm_start_running(Sm *sm) {
  sm->in = (WarpIn){.slot_fetch = sm->chip->config.fetch_per_slot && SM_DRIVES(sm, slot_fetch)};
  sm->in.sp_free = sm->in.sfu_free = sm->in.lsu_free = (uint8_t)sm->slots;
  sm->out = (WarpOut){0};
  memset(sm->groups, 0, sizeof sm->groups);
  sm->has_events = false;
  sm->lsu.wake = NEVER;
  lsu_update_mshrs(sm);
}

static void tell_of_kernels(Sm *sm) {
  sm->rests_until = 0;
  if (SM_DRIVES(sm, kernels)) sm->in.kernels = sm->chip->running_ids;
}

void sm_begin_kernel(Sm *sm) {
  bool is_first = bits_count(sm->chip->running_ids) == 1;
  sm->has_events |= sm->in.kernel_start = is_first && SM_DRIVES(sm, kernel_start);
  tag_cache_clear(&sm->lsu.constants); /* the host may have written parameters and constants */
  tell_of_kernels(sm);
}

void sm_finish_kernel(Sm *sm) {
  sm->has_events |= sm->in.kernel_end = !sm->chip->running_ids && SM_DRIVES(sm, kernel_end);
  tell_of_kernels(sm);
}

bool sm_flush_kernel(Sm *sm, unsigned seat) {
  return mem_flush(sm->chip->mem, (int)sm->index, make_token(TOKEN_FLUSH, seat));
}

void sm_end_kernel(Sm *sm, unsigned seat, uint64_t end) {
  account_settle(sm, end);
  if (sm->account.payer == seat) sm->account.payer = 0;
  residents_forget(sm, seat);
}

/* A port that said `quiet` need not be clocked until an input that it reads changes. */
static bool clock_port(Sm *sm) {
  const InputLayout *layout = &sm->chip->warp_layout;
  if (sm->out.quiet && sm->chip->config.sim_skip && inputs_equal(layout, &sm->in, sm->quiet_inputs))
    return true;
  if (!sm->port->step(sm->port, &sm->in, &sm->out)) return false;
  if (sm->out.quiet) inputs_pack(layout, &sm->in, sm->quiet_inputs);
  return true;
}

HOT_LOOP static SmStatus run_front_end(Sm *sm, uint64_t now, uint64_t *wake) {
  if (bits_has(sm->wheel_used, now % WHEEL_CYCLES)) scoreboard_turn_wheel(sm);
  uint64_t units_change = units_update(sm);
  if (!clock_port(sm)) return SM_PORT_STOPPED;

  /* The masks keep an unchecked scheduler that breaks the port's rules from corrupting the model.
   */
  WarpMask issue = sm->out.issue & sm->in.ready, fetch = sm->out.fetch & sm->in.fetchable;
  account_cycle(sm, now);
  bool is_busy = issue || fetch || !sm->out.quiet || sm->has_events || sm->launching || sm->events;
  sm->horizon = now + 1;
  sm->has_issued |= issue;
  sm->ready &= ~issue;
  if (sm->out.released) residents_note_release(sm, now);
  if (sm->has_events) residents_retire_events(sm);
  FOR_EACH_BIT(w, issue)
    if (!issue_for(sm, w, now)) return SM_FAULT;
  if (!sm->in.slot_fetch) fetch &= -fetch;
  FOR_EACH_BIT(w, fetch & sm->in.fetchable) fetch_for(sm, w); /* it may just have exited */
  if (sm->launching | sm->events) residents_raise_events(sm);

  *wake = sm->rests_until = now + 1;
  if (is_busy || !sm->chip->config.sim_skip) return SM_RUNNING;
  uint64_t turn = scoreboard_next_turn(sm);
  sm->rests_until = MIN(MIN(turn, units_change), sm->live ? sm->account.next_sample : NEVER);
  *wake = MIN(sm->rests_until, sm->lsu.wake);
  return SM_RUNNING;
}

HOT_LOOP static void run_lsu(Sm *sm, uint64_t now) { lsu_cycle(sm, now); }

SmStatus sm_cycle(Sm *sm, uint64_t now, uint64_t *wake) {
  sm->horizon = now;
  if (sm->lsu.wake <= now) run_lsu(sm, now);
  if (now >= sm->rests_until || sm->has_events || sm->lsu.lacks_mshr)
    return run_front_end(sm, now, wake);
  *wake = MIN(sm->rests_until, sm->lsu.wake);
  return SM_RUNNING;
}

void sm_report_fault(const Sm *sm) {
  FOR_EACH_BIT(seat, sm->seats) {
    const Launch *launch = sm->kernels[seat].launch;
    if (launch->whole && launch->fault.kind != FAULT_NONE) launch->whole->fault = launch->fault;
  }
}

unsigned sm_memory_done(Sm *sm, uint32_t token, uint64_t now) {
  if (token % TOKEN_KINDS == TOKEN_FLUSH) return token / TOKEN_KINDS;
  sm->horizon = now;
  if (token % TOKEN_KINDS == TOKEN_CODE)
    fetch_filled(sm, token / TOKEN_KINDS);
  else
    lsu_memory_done(sm, token % TOKEN_KINDS, token / TOKEN_KINDS);
  return 0;
}

void sm_memory_unblocked(Sm *sm, uint64_t now) {
  sm->lsu.wake = now;
  sm->lsu.is_blocked = false;
}

bool sm_starves_a_warp(Sm *sm) {
  WarpMask starved = sm->ready & ~sm->out.waiting & ~sm->has_issued;
  sm->has_issued = 0;
  return starved;
}
