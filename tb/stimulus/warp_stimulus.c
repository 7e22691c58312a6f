#include "base/alloc.h"
#include "base/bits.h"
#include "tb/stimulus/stimulus.h"
#include "tb/stimulus/warp_mix.h"

enum {
  WARP_THREADS = 32,
  LOAD_QUEUE = 16,
  DEADLOCK_CYCLES = 40,    /* with every warp at a barrier */
  FETCH_MODE_CYCLES = 300, /* for which slot_fetch holds still */
  DRAINING_EXITS = 10,     /* per cent of cycles at least, once a kernel has no more blocks */
};

typedef struct {
  uint8_t warp;
  uint16_t pc;
} Load;

typedef struct {
  uint8_t barrier, warps; /* where its warps arrive, and the count that they give */
} BlockPlan;

typedef struct {
  WarpParams params;
  Random random;
  WarpMix mix;
  bool redraws, risky;
  uint32_t mix_cycles; /* until the next redraw */
  uint16_t tag_salt;
  BlockPlan plans[WARP_MAX_BLOCKS];
  uint32_t blocks_left, pause; /* of the kernel, and in cycles before the next */
  unsigned unlaunched;         /* warps of the open block */
  Load loads[LOAD_QUEUE];
  unsigned loads_issued, loads_reported;
  unsigned deadlocked;
  uint32_t cycles;
} Sm;

static bool chance(Sm *sm, uint32_t percent) { return random_chance(&sm->random, percent); }
static uint8_t below(Sm *sm, uint32_t limit) { return (uint8_t)random_below(&sm->random, limit); }

/* Of a set that is not empty. */
static uint8_t any_member(Sm *sm, uint64_t set) {
  uint64_t above = set & ~bits_below(below(sm, 64 - (unsigned)__builtin_clzll(set)));
  return (uint8_t)bits_first(above);
}

static WarpMask some_warps(Sm *sm, Density density) {
  WarpMask all = bits_below(sm->params.warps), warps = all;
  if (density == NO_WARP) return 0;
  if (density == ONE_WARP) return bit(below(sm, sm->params.warps));
  int halvings = density == ALL_WARPS ? 0 : density == HALF_OF_WARPS ? 1 : 3;
  while (halvings--) warps &= random_next(&sm->random);
  return density == MOST_WARPS ? all & ~warps : warps;
}

/* ---- Instructions and units ---- */

static void change_instruction(Sm *sm, unsigned warp, WarpIn *in) {
  in->pc[warp] = (uint16_t)random_next(&sm->random);
  in->threads[warp] = chance(sm, 50) ? WARP_THREADS : 1 + below(sm, WARP_THREADS);
}

static uint8_t free_units(Sm *sm) {
  return chance(sm, sm->mix.unit_busy) ? below(sm, sm->params.slots + 1)
                                       : (uint8_t)sm->params.slots;
}

static void change_levels(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  const WarpMix *mix = &sm->mix;
  in->ready = (mix->stays_ready ? in->ready : 0) | some_warps(sm, mix->ready);
  in->fetchable = some_warps(sm, mix->fetchable);
  in->sfu = some_warps(sm, mix->sfu);
  in->lsu = some_warps(sm, mix->lsu);
  in->load = some_warps(sm, mix->load) & (mix->stays_ready ? some_warps(sm, FEW_WARPS) : ~0ul);
  if (chance(sm, 25)) in->long_wait = some_warps(sm, mix->long_wait);
  in->sp_free = free_units(sm);
  in->sfu_free = free_units(sm);
  in->lsu_free = free_units(sm);
  in->mshr_idle = chance(sm, mix->mshr_idle);
  in->mshr_free = in->mshr_idle ? mix->mshrs : below(sm, mix->mshrs + 1u);
  unsigned warp = below(sm, sm->params.warps);
  if (!bits_has(seen->loading, warp)) change_instruction(sm, warp, in);
}

static void follow_issues(Sm *sm, const WarpOut *out, WarpIn *in) {
  FOR_EACH_BIT(warp, out->issue & in->load) {
    sm->loads[sm->loads_issued++ % LOAD_QUEUE] = (Load){(uint8_t)warp, in->pc[warp]};
  }
  in->ready &= ~out->issue;
  in->load &= ~out->issue;
  in->fetchable &= ~out->fetch;
}

/* ---- Launches, exits and barriers ---- */

static uint8_t free_number(Sm *sm, uint64_t free) {
  return sm->mix.scattered ? any_member(sm, free) : (uint8_t)bits_first(free);
}

static bool is_draining(const Sm *sm) { return sm->mix.kernel_blocks && !sm->blocks_left; }

static bool open_block(Sm *sm, const WarpMonitor *seen, unsigned free_warps, WarpIn *in) {
  uint64_t blocks = 0, barriers = bits_below(warp_barrier_count(sm->params.blocks));
  for (unsigned block = 0; block < sm->params.blocks; block++) {
    if (seen->block_warps[block])
      barriers &= ~seen->block_barriers[block];
    else
      blocks |= bit(block);
  }
  if (!blocks || !barriers || is_draining(sm)) return false;
  if (sm->blocks_left) sm->blocks_left--;
  unsigned wanted = 1u + below(sm, sm->mix.block_warps);
  sm->unlaunched = MIN(wanted, free_warps);
  in->launch_block = free_number(sm, blocks);
  BlockPlan *plan = &sm->plans[in->launch_block];
  plan->barrier = any_member(sm, barriers);
  plan->warps = chance(sm, sm->mix.counted) ? 1 + below(sm, sm->unlaunched) : 0;
  /* Warps that seldom wait can make up any count, however few they are. */
  if (plan->warps && sm->mix.passing >= 90 && chance(sm, 60))
    plan->warps = chance(sm, 30) ? WARP_THREADS : 1 + below(sm, WARP_THREADS);
  in->launch_barriers = bit(plan->barrier) | bit(any_member(sm, barriers));
  return true;
}

static void launch_warp(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  WarpMask free = bits_below(sm->params.warps) & ~seen->live;
  if (!free || (!sm->unlaunched && !open_block(sm, seen, bits_count(free), in))) return;
  in->launch = true;
  in->launch_warp = free_number(sm, free);
  in->launch_last = !--sm->unlaunched;
  change_instruction(sm, in->launch_warp, in);
}

static void arrive(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  unsigned block = seen->block_of[in->event_warp];
  const BlockPlan *plan = &sm->plans[block];
  in->arrive = true;
  in->arrive_barrier =
      chance(sm, sm->mix.stray) ? any_member(sm, seen->block_barriers[block]) : plan->barrier;
  in->arrive_warps = chance(sm, sm->mix.stray) ? below(sm, WARP_THREADS + 1) : plan->warps;
  in->arrive_waits = !in->arrive_warps || !chance(sm, sm->mix.passing);
}

static void exit_or_arrive(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  WarpMask runnable = seen->live & ~seen->waiting;
  bool exits = chance(sm, MAX(sm->mix.exit, is_draining(sm) ? DRAINING_EXITS : 0));
  if (!runnable || !(exits || chance(sm, sm->mix.arrive))) return;
  in->event_warp = any_member(sm, runnable);
  in->exit = exits;
  if (!exits) arrive(sm, seen, in);
}

/* An SM may get no block of a kernel. */
static void start_or_end_kernel(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  bool is_over =
      is_draining(sm) && !seen->live && !sm->unlaunched && sm->loads_reported == sm->loads_issued;
  in->kernel_end = seen->in_kernel && is_over && chance(sm, 30);
  in->kernel_start = !seen->in_kernel && !sm->pause;
  if (sm->pause) sm->pause--;
  if (in->kernel_end) sm->pause = random_magnitude(&sm->random, 0, 30);
  if (in->kernel_start) sm->blocks_left = random_below(&sm->random, sm->mix.kernel_blocks + 1u);
}

/* ---- The L1 ---- */

/* A few tags differ from a common one in a single bit, to catch a comparison that ignores it. */
static uint16_t some_tag(Sm *sm) {
  unsigned tag = sm->tag_salt ^ random_below(&sm->random, sm->mix.tags + 1u);
  return (uint16_t)(chance(sm, 10) ? tag ^ bit(below(sm, 16)) : tag);
}

static void report_load(Sm *sm, WarpIn *in) {
  bool owed = sm->loads_reported < sm->loads_issued;
  if (!chance(sm, owed ? sm->mix.report : sm->mix.report / 10u)) return;
  Load load = owed ? sm->loads[sm->loads_reported++ % LOAD_QUEUE]
                   : (Load){below(sm, sm->params.warps), in->pc[0]};
  in->load_done = true;
  in->load_warp = load.warp;
  in->load_pc = load.pc;
  in->load_lines = chance(sm, sm->mix.divergent) ? 3 + below(sm, WARP_THREADS - 2) : below(sm, 3);
  bool swung = sm->mix.swing && sm->loads_reported / sm->mix.swing % 2;
  in->load_hits = chance(sm, sm->mix.cached) != swung ? in->load_lines : below(sm, in->load_lines);
  in->load_sets =
      chance(sm, sm->mix.conflicting) ? 1 + below(sm, in->load_lines / 2u + 1) : in->load_lines;
}

static void use_cache(Sm *sm, WarpIn *in) {
  if ((in->miss = chance(sm, sm->mix.miss))) {
    in->miss_warp = below(sm, sm->params.warps);
    in->miss_tag = some_tag(sm);
  }
  if ((in->evict = chance(sm, sm->mix.evict))) {
    in->evict_warp = below(sm, sm->params.warps);
    in->evict_tag = some_tag(sm);
  }
  report_load(sm, in);
  if (sm->loads_issued - sm->loads_reported + WARP_MAX_SLOTS > LOAD_QUEUE) in->lsu_free = 0;
}

/* The details of an event that is not happening mean nothing, so a unit must ignore any value. */
static void scramble_details(Sm *sm, WarpIn *in) {
  uint8_t *numbers[] = {&in->launch_warp, &in->event_warp, &in->arrive_barrier, &in->arrive_warps,
                        &in->miss_warp,   &in->evict_warp, &in->load_warp,      &in->load_lines,
                        &in->load_hits,   &in->load_sets};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = below(sm, 64);
  in->launch_block = below(sm, 32);
  in->event_block = below(sm, 32);
  in->launch_last = chance(sm, 50);
  in->arrive_waits = chance(sm, 50);
  in->launch_barriers =
      random_next(&sm->random) & bits_below(warp_barrier_count(sm->params.blocks));
}

/* ---- The stimulus ---- */

static void redraw_mix(Sm *sm) {
  sm->mix = warp_mix_random(&sm->random, sm->risky);
  sm->mix_cycles = random_magnitude(&sm->random, 20, 4000);
  sm->tag_salt = (uint16_t)random_next(&sm->random);
}

static bool next(void *stimulus, const SchedulerUnit *unit, PortIn *inputs) {
  Sm *sm = stimulus;
  const WarpMonitor *seen = &unit->monitor.warp;
  WarpIn *in = &inputs->warp;
  if (sm->redraws && !sm->mix_cycles--) redraw_mix(sm);
  follow_issues(sm, &unit->out.warp, in);
  if (!chance(sm, sm->mix.still)) change_levels(sm, seen, in);
  in->slot_fetch = sm->cycles++ / FETCH_MODE_CYCLES % 2;
  in->launch = in->exit = in->arrive = in->load_done = false;
  if (chance(sm, sm->mix.scrambled)) scramble_details(sm, in);
  start_or_end_kernel(sm, seen, in);
  if ((seen->in_kernel || in->kernel_start) && chance(sm, sm->mix.launch))
    launch_warp(sm, seen, in);
  exit_or_arrive(sm, seen, in);
  use_cache(sm, in);
  bool all_wait = seen->live && seen->waiting == seen->live && !sm->unlaunched;
  sm->deadlocked = all_wait ? sm->deadlocked + 1 : 0;
  return sm->deadlocked < DEADLOCK_CYCLES;
}

static void restart(void *stimulus) {
  Sm *sm = stimulus;
  sm->unlaunched = sm->deadlocked = sm->loads_issued = sm->loads_reported = sm->pause = 0;
}

static void *create(const Port *port, unsigned scenario, uint64_t seed) {
  Sm *sm = xcalloc(1, sizeof *sm);
  sm->params = port->params.warp;
  sm->random = (Random){seed};
  sm->redraws = scenario >= WARP_SCENARIOS;
  sm->risky = chance(sm, 35);
  if (!sm->redraws) sm->mix = warp_scenarios[scenario].mix;
  return sm;
}

static const char *scenario_name(unsigned scenario) { return warp_scenarios[scenario].name; }

const Stimulus warp_stimulus = {
    WARP_READS(load) | WARP_READS(long_wait) | WARP_READS(pc) | WARP_READS(threads) |
        WARP_READS(mshr_free) | WARP_READS(mshr_idle) | WARP_READS(miss) | WARP_READS(miss_warp) |
        WARP_READS(miss_tag) | WARP_READS(evict) | WARP_READS(evict_warp) | WARP_READS(evict_tag) |
        WARP_READS(load_done) | WARP_READS(load_warp) | WARP_READS(load_pc) |
        WARP_READS(load_lines) | WARP_READS(load_hits) | WARP_READS(load_sets) |
        WARP_READS(kernel_start) | WARP_READS(kernel_end) | WARP_READS(slot_fetch),
    WARP_SCENARIOS,
    scenario_name,
    create,
    next,
    restart};
