/* An SM's cycle: bring the port's inputs up to date, clock it, and carry out its picks. */
#include "csim/sm/sm.h"

#include "csim/sm/lsu.h"
#include "csim/sm/scoreboard.h"

Sm *sm_create(Chip *chip, unsigned index) {
  const GpuConfig *config = &chip->config;
  Sm *sm = xaligned(sizeof *sm);
  sm->chip = chip;
  sm->index = index;
  sm->slots = config->sm_slots;
  for (unsigned w = 0; w < config->sm_warps; w++) sm->slot_warps[w % config->sm_slots] |= bit(w);
  sm->sp = (Pipes){.units = config->sp_units, .depth = config->sp_queue};
  sm->sfu = (Pipes){.units = config->sfu_units, .depth = config->sfu_queue};
  sm->code = tag_cache_create(config->fetch_cache_sets, config->fetch_cache_ways);
  lsu_create(&sm->lsu, config);
  return sm;
}

void sm_destroy(Sm *sm) {
  if (sm->port) sm->port->destroy(sm->port);
  tag_cache_destroy(&sm->code);
  lsu_destroy(&sm->lsu);
  free(sm);
}

void sm_attach(Sm *sm, WarpPort *port) {
  sm->port = port;
  sm->reads = sm->chip->warp_reads;
}

void sm_begin_kernel(Sm *sm, uint64_t now) {
  Chip *chip = sm->chip;
  size_t slots = (size_t)chip->config.sm_warps * chip->launch->kernel->slot_count;
  sm->scoreboards = xmalloc(slots * sizeof *sm->scoreboards);
  sm->in = (WarpIn){0};
  sm->out = (WarpOut){0};
  sm->has_events = sm->in.kernel_start = SM_DRIVES(sm, kernel_start);
  lsu_begin_kernel(sm);
  account_begin(sm, now);
  chip->wake[sm->index] = now;
}

void sm_end_kernel(Sm *sm, uint64_t now) {
  account_end(sm, now);
  for (unsigned i = 0; i < WARP_MAX_BLOCKS && sm->blocks[i].exec; i++) {
    block_destroy(sm->blocks[i].exec);
    sm->blocks[i].exec = NULL;
  }
  free(sm->scoreboards);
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

SmStatus sm_cycle(Sm *sm, uint64_t now) {
  sm->horizon = now;
  if (bits_has(sm->wheel_used, now % WHEEL_CYCLES)) scoreboard_turn_wheel(sm);
  if (sm->lsu.wake <= now) lsu_cycle(sm, now);
  uint64_t units_change = issue_update_units(sm);
  if (!clock_port(sm)) return SM_PORT_STOPPED;
  account_cycle(sm, now);

  /* The masks keep an unchecked scheduler that breaks the port's rules from corrupting the model.
   */
  WarpMask issue = sm->out.issue & sm->in.ready, fetch = sm->out.fetch & sm->in.fetchable;
  bool is_busy = !sm->out.quiet || sm->has_events || sm->launching || issue || fetch;
  sm->horizon = now + 1;
  sm->has_issued |= issue;
  if (sm->out.released) residents_note_release(sm, now);
  if (sm->has_events) residents_retire_events(sm);
  FOR_EACH_BIT(w, issue)
    if (!issue_from(sm, w, now)) return SM_FAULT;
  if (fetch) fetch_for(sm, bits_first(fetch));
  if (sm->launching | sm->events) residents_raise_events(sm);

  uint64_t *wake = &sm->chip->wake[sm->index];
  *wake = now + 1;
  if (!is_busy && sm->chip->config.sim_skip) {
    uint64_t turn = scoreboard_next_turn(sm);
    *wake = MIN(MIN(turn, units_change), sm->lsu.wake);
    if (sm->live) *wake = MIN(*wake, sm->account.next_sample);
  }
  return SM_RUNNING;
}

SmStatus sm_last_cycle(Sm *sm, uint64_t now) {
  sm->has_events |= sm->in.kernel_end = SM_DRIVES(sm, kernel_end);
  return sm_cycle(sm, now);
}

void sm_memory_done(Sm *sm, uint32_t token, uint64_t now) {
  sm->chip->wake[sm->index] = sm->horizon = now;
  if (token % TOKEN_KINDS == TOKEN_CODE)
    fetch_filled(sm, token / TOKEN_KINDS);
  else
    lsu_memory_done(sm, token % TOKEN_KINDS, token / TOKEN_KINDS);
}

void sm_memory_unblocked(Sm *sm, uint64_t now) {
  sm->chip->wake[sm->index] = sm->lsu.wake = now;
  sm->lsu.is_blocked = false;
}

bool sm_starves_a_warp(Sm *sm) {
  WarpMask starved = sm->in.ready & ~sm->out.waiting & ~sm->has_issued;
  sm->has_issued = 0;
  return starved;
}
