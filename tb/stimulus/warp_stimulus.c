#include "base/alloc.h"
#include "base/bits.h"
#include "tb/stimulus/stimulus.h"
#include "tb/stimulus/warp_mix.h"

enum {
  WARP_THREADS = 32,
  LOAD_QUEUE = 16,
  DEADLOCK_CYCLES = 40, /* with every warp at a barrier */
  DRAINING_EXITS = 10,  /* per cent of cycles at least, once a kernel has no more blocks */
  LONGEST_LULL = 1000,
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
  bool redraws, risky, is_long;
  uint32_t mix_cycles; /* until the next redraw */
  uint16_t tag_salt;
  BlockPlan plans[WARP_MAX_BLOCKS];
  uint32_t blocks_left, pause; /* of the kernel, and in cycles before the next */
  WarpMask unlaunched;         /* warps of the open block */
  bool slot_fetch;             /* the same from one reset to the next */
  Load loads[LOAD_QUEUE];
  unsigned loads_issued, loads_reported;
  unsigned deadlocked;
  uint32_t cycles;
  uint32_t lull;   /* cycles of it that are left */
  uint64_t elders; /* blocks */
  WarpMask recent; /* issued, released or named by an event, in this cycle or the last */
  uint8_t freed_warp, freed_block; /* of the latest exit */
} Sm;

static bool chance(Sm *sm, uint32_t percent) { return random_chance(&sm->random, percent); }
static uint8_t below(Sm *sm, uint32_t limit) { return (uint8_t)random_below(&sm->random, limit); }

/* Of a set that is not empty. */
static uint8_t any_member(Sm *sm, uint64_t set) {
  uint64_t above = set & ~bits_below(below(sm, 64 - (unsigned)__builtin_clzll(set)));
  return (uint8_t)bits_first(above);
}

/* Of a set that is not empty. Events that fall on one warp at once are rare by chance. */
static uint8_t event_target(Sm *sm, WarpMask set) {
  if (!sm->mix.focus) return any_member(sm, set);
  uint8_t warp =
      any_member(sm, set & sm->recent && chance(sm, sm->mix.focus) ? set & sm->recent : set);
  sm->recent |= bit(warp);
  return warp;
}

static uint8_t any_warp(Sm *sm) { return event_target(sm, bits_below(sm->params.warps)); }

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
  in->pc[warp] = (uint16_t)random_below(&sm->random, sm->mix.pcs ? sm->mix.pcs : 1u << 16);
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
  sm->recent = out->issue | out->released;
  if (in->launch) sm->recent |= bit(in->launch_warp);
  if (in->exit || in->arrive) sm->recent |= bit(in->event_warp);
  in->ready &= ~out->issue;
  in->load &= ~out->issue;
  in->fetchable &= ~out->fetch;
}

/* ---- Launches, exits and barriers ---- */

static uint8_t free_number(Sm *sm, uint64_t free, uint8_t latest) {
  Numbering numbering = sm->mix.numbering;
  if (numbering == LOWEST_FREE) return (uint8_t)bits_first(free);
  if (numbering == HIGHEST_FREE) return (uint8_t)(63 - __builtin_clzll(free));
  uint64_t in_last_slot = 0;
  for (unsigned number = sm->params.slots - 1; numbering == IN_LAST_SLOT && number < 64;
       number += sm->params.slots)
    in_last_slot |= free & bit(number);
  if (in_last_slot) return any_member(sm, in_last_slot);
  return numbering == LATEST_FREED && bits_has(free, latest) ? latest : any_member(sm, free);
}

static bool is_draining(const Sm *sm) { return sm->mix.kernel_blocks && !sm->blocks_left; }

static bool open_block(Sm *sm, const WarpMonitor *seen, WarpMask free, WarpIn *in) {
  uint64_t blocks = 0, barriers = bits_below(warp_barrier_count(sm->params.blocks));
  for (unsigned block = 0; block < sm->params.blocks; block++) {
    if (seen->block_warps[block])
      barriers &= ~seen->block_barriers[block];
    else
      blocks |= bit(block);
  }
  unsigned least = sm->mix.equal_blocks ? MIN(sm->mix.block_warps, sm->params.warps) : 1;
  bool is_full = bits_count(free) < least ||
                 (sm->mix.population && bits_count(seen->live) >= sm->mix.population);
  if (!blocks || !barriers || is_full || is_draining(sm)) return false;
  if (sm->blocks_left) sm->blocks_left--;
  unsigned wanted = 1u + below(sm, sm->mix.block_warps);
  for (unsigned left = MAX(wanted, least); left && free & ~sm->unlaunched; left--)
    sm->unlaunched |= bit(free_number(sm, free & ~sm->unlaunched, sm->freed_warp));
  in->launch_block = free_number(sm, blocks, sm->freed_block);
  BlockPlan *plan = &sm->plans[in->launch_block];
  plan->barrier = any_member(sm, barriers);
  plan->warps = chance(sm, sm->mix.counted) ? 1 + below(sm, bits_count(sm->unlaunched)) : 0;
  /* Warps that seldom wait can make up any count, however few they are. */
  if (plan->warps && sm->mix.passing >= 90 && chance(sm, 60))
    plan->warps = chance(sm, sm->mix.wholes ? 90 : 30) ? WARP_THREADS : 1 + below(sm, WARP_THREADS);
  in->launch_barriers = bit(plan->barrier) | bit(any_member(sm, barriers));
  return true;
}

static void launch_warp(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  WarpMask free = bits_below(sm->params.warps) & ~seen->live;
  if (!free || (!sm->unlaunched && !open_block(sm, seen, free, in))) return;
  in->launch = true;
  in->launch_warp = free_number(sm, sm->unlaunched, sm->freed_warp);
  sm->unlaunched &= ~bit(in->launch_warp);
  sm->recent |= bit(in->launch_warp);
  in->launch_last = !sm->unlaunched;
  change_instruction(sm, in->launch_warp, in);
}

static void arrive(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  unsigned block = seen->block_of[in->event_warp];
  const BlockPlan *plan = &sm->plans[block];
  in->arrive = true;
  in->arrive_barrier =
      chance(sm, sm->mix.stray) ? any_member(sm, seen->block_barriers[block]) : plan->barrier;
  in->arrive_warps = chance(sm, sm->mix.stray) ? below(sm, WARP_THREADS + 1) : plan->warps;
  /* A count passes the largest only by arrivals that give none. */
  bool is_at_top = sm->mix.wholes && seen->arrived[in->arrive_barrier] >= WARP_THREADS - 2 &&
                   bits_has(seen->counting, in->arrive_barrier);
  if (is_at_top ? chance(sm, 70) : chance(sm, sm->mix.wholes)) {
    in->arrive_warps = 0;
    if (!is_at_top) in->arrive_barrier = (uint8_t)bits_first(seen->block_barriers[block]);
  }
  in->arrive_waits = !in->arrive_warps || !chance(sm, sm->mix.passing);
}

static void exit_or_arrive(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  WarpMask runnable = seen->live & ~seen->waiting;
  FOR_EACH_BIT(block, is_draining(sm) ? 0 : sm->elders) runnable &= ~seen->block_warps[block];
  bool exits = chance(sm, MAX(sm->mix.exit, is_draining(sm) ? DRAINING_EXITS : 0));
  if (!runnable || !(exits || chance(sm, sm->mix.arrive))) return;
  in->event_warp = event_target(sm, runnable);
  in->exit = exits;
  if (!exits) {
    arrive(sm, seen, in);
    return;
  }
  sm->freed_warp = in->event_warp;
  sm->freed_block = seen->block_of[in->event_warp];
}

/* An SM may get no block of a kernel. */
static void start_or_end_kernel(Sm *sm, const WarpMonitor *seen, WarpIn *in) {
  bool is_over =
      is_draining(sm) && !seen->live && !sm->unlaunched && sm->loads_reported == sm->loads_issued;
  in->kernel_end = seen->in_kernel && is_over && chance(sm, MAX(sm->mix.exit, 30));
  in->kernel_start = !seen->in_kernel && !sm->pause;
  if (sm->pause) sm->pause--;
  if (in->kernel_end && !chance(sm, sm->mix.exit)) sm->pause = random_magnitude(&sm->random, 0, 30);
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
  Load load = owed ? sm->loads[sm->loads_reported++ % LOAD_QUEUE] : (Load){any_warp(sm), in->pc[0]};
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
    in->miss_warp = any_warp(sm);
    in->miss_tag = some_tag(sm);
  }
  if ((in->evict = chance(sm, sm->mix.evict))) {
    in->evict_warp = any_warp(sm);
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

/* Some block is always left to come and go. */
static void choose_elders(Sm *sm) {
  sm->elders = 0;
  for (unsigned block = 0; block < sm->params.blocks; block++)
    sm->elders |= (uint64_t)chance(sm, sm->mix.elders) << block;
  sm->elders &= ~bit(below(sm, sm->params.blocks));
}

static void redraw_mix(Sm *sm, InputSet reads) {
  sm->mix_cycles = random_magnitude(&sm->random, 20, 4000);
  sm->mix = sm->is_long ? warp_mix_long(&sm->random, sm->cycles, reads & WARP_READS(kernel_start),
                                        &sm->mix_cycles)
                        : warp_mix_random(&sm->random, sm->risky);
  sm->tag_salt = (uint16_t)random_next(&sm->random);
  choose_elders(sm);
}

/* A lull often ends just after a timer of some width would have wrapped. */
static bool is_in_lull(Sm *sm) {
  const WarpMix *mix = &sm->mix;
  if (sm->lull) return sm->lull--;
  if (!mix->lull_period || random_below(&sm->random, mix->lull_period)) return false;
  sm->lull = mix->lull        ? mix->lull + below(sm, 8)
             : chance(sm, 30) ? (16u << below(sm, 7)) + below(sm, 8) - 4
                              : random_magnitude(&sm->random, 2, LONGEST_LULL);
  if (mix->lull) sm->mix.lull_period = 0;
  return true;
}

static bool next(void *stimulus, const SchedulerUnit *unit, PortIn *inputs) {
  Sm *sm = stimulus;
  const WarpMonitor *seen = &unit->monitor.warp;
  WarpIn *in = &inputs->warp;
  follow_issues(sm, &unit->out.warp, in);
  in->launch = in->exit = in->arrive = in->load_done = false;
  in->slot_fetch = sm->slot_fetch;
  sm->cycles++;
  if (is_in_lull(sm)) {
    in->ready = in->fetchable = 0;
    in->miss = in->evict = in->kernel_start = in->kernel_end = false;
    return true;
  }
  if (sm->redraws && !sm->mix_cycles--) redraw_mix(sm, unit->port->reads);
  if (!chance(sm, sm->mix.still)) change_levels(sm, seen, in);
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
  sm->slot_fetch = chance(sm, 50);
  sm->unlaunched = sm->deadlocked = sm->loads_issued = sm->loads_reported = sm->pause = 0;
}

static void *create(const Port *port, unsigned scenario, uint64_t seed) {
  Sm *sm = xcalloc(1, sizeof *sm);
  sm->params = port->params.warp;
  sm->random = (Random){seed};
  sm->redraws = scenario >= WARP_SCENARIOS;
  sm->risky = chance(sm, 35);
  sm->slot_fetch = chance(sm, 50);
  if (!sm->redraws) sm->mix = warp_scenarios[scenario].mix;
  choose_elders(sm);
  return sm;
}

static void *create_long(const Port *port, uint64_t seed) {
  Sm *sm = create(port, WARP_SCENARIOS, seed);
  sm->is_long = true;
  return sm;
}

static void swerve(void *stimulus, uint64_t seed) {
  Sm *sm = stimulus;
  sm->random = (Random){seed};
  sm->lull = 0;
  sm->mix = warp_mix_swerve(&sm->random, &sm->mix);
  sm->mix_cycles = UINT32_MAX;
  choose_elders(sm);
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
    restart,
    create_long,
    swerve};
