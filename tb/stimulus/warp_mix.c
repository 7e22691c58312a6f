#include "tb/stimulus/warp_mix.h"

#include "base/alloc.h"
#include "tb/stimulus/stimulus.h"

#define BUSY .launch = 100, .fetchable = HALF_OF_WARPS, .report = 100
#define LOADING BUSY, .ready = FEW_WARPS, .stays_ready = true, .load = FEW_WARPS, .block_warps = 8

const WarpScenario warp_scenarios[] = {
    {"age across reused slots",
     {BUSY, .ready = HALF_OF_WARPS, .exit = 30, .numbering = ANY_FREE, .block_warps = 8}},
    {"short kernels, one after another",
     {BUSY, .kernel_blocks = 4, .ready = HALF_OF_WARPS, .exit = 10, .arrive = 10,
      .block_warps = 8}},
    {"kernels that fill the SM and its cache",
     {LOADING, .kernel_blocks = 40, .exit = 3, .arrive = 3, .divergent = 60, .miss = 30,
      .evict = 30, .tags = 15, .long_wait = FEW_WARPS, .mshrs = 32, .mshr_idle = 30}},
    {"slots that want one unit",
     {BUSY, .ready = ALL_WARPS, .sfu = HALF_OF_WARPS, .lsu = FEW_WARPS, .unit_busy = 100, .exit = 3,
      .block_warps = 32}},
    {"rounds of barriers", {BUSY, .ready = MOST_WARPS, .arrive = 100, .block_warps = 32}},
    {"exits that complete barriers",
     {BUSY, .ready = HALF_OF_WARPS, .arrive = 60, .exit = 30, .block_warps = 6}},
    {"barriers during a slow launch",
     {.launch = 3, .ready = ALL_WARPS, .arrive = 90, .exit = 3, .block_warps = 6, .report = 100}},
    {"producers and consumers",
     {BUSY, .ready = MOST_WARPS, .arrive = 90, .counted = 100, .passing = 50, .block_warps = 32}},
    {"arrivals that never wait",
     {BUSY, .ready = FEW_WARPS, .arrive = 100, .exit = 1, .counted = 100, .passing = 100,
      .block_warps = 13}},
    {"long counts with a few waiters",
     {BUSY, .ready = FEW_WARPS, .arrive = 100, .exit = 1, .counted = 100, .passing = 96,
      .block_warps = 32}},
    {"a cache that holds every warp, then none",
     {LOADING, .swing = 2000, .divergent = 100, .cached = 100, .mshrs = 64}},
    {"a thrashed cache, and no exit",
     {LOADING, .divergent = 90, .conflicting = 30, .miss = 90, .evict = 90, .tags = 15,
      .long_wait = FEW_WARPS, .mshrs = 32, .mshr_idle = 10}},
    {"one MSHR", {LOADING, .divergent = 100, .exit = 1, .mshrs = 1, .mshr_idle = 30}},
    {"nothing in the way",
     {.launch = 100,
      .ready = ALL_WARPS,
      .fetchable = ALL_WARPS,
      .block_warps = 8,
      .mshrs = 32,
      .mshr_idle = 100}},
    {"long silences",
     {.launch = 3,
      .exit = 1,
      .arrive = 3,
      .ready = ONE_WARP,
      .load = ONE_WARP,
      .still = 90,
      .report = 10,
      .divergent = 60,
      .miss = 3,
      .evict = 3,
      .block_warps = 4,
      .mshrs = 32}},
    {"every warp and block live",
     {BUSY, .ready = HALF_OF_WARPS, .exit = 3, .arrive = 10, .block_warps = 4, .elders = 30}},
    {"the last warps, slots and blocks",
     {BUSY, .ready = HALF_OF_WARPS, .exit = 1, .arrive = 3, .numbering = HIGHEST_FREE,
      .population = 10, .block_warps = 3}},
    {"everything happens to one warp",
     {BUSY, .ready = MOST_WARPS, .load = HALF_OF_WARPS, .exit = 10, .arrive = 30, .focus = 90,
      .numbering = LATEST_FREED, .population = 12, .block_warps = 2, .miss = 60, .evict = 60,
      .divergent = 60, .tags = 3, .pcs = 4, .mshrs = 32, .mshr_idle = 30}},
    {"the largest blocks",
     {BUSY, .kernel_blocks = 9, .ready = HALF_OF_WARPS, .arrive = 60, .exit = 1, .block_warps = 32,
      .equal_blocks = true}},
    {"every warp in one slot",
     {BUSY, .ready = HALF_OF_WARPS, .exit = 3, .arrive = 10, .numbering = IN_LAST_SLOT,
      .population = 12, .block_warps = 2}},
    {"a lone warp that waits for a unit",
     {.launch = 100,
      .ready = ONE_WARP,
      .sfu = FEW_WARPS,
      .lsu = FEW_WARPS,
      .unit_busy = 100,
      .still = 60,
      .exit = 1,
      .block_warps = 8,
      .report = 100}},
    {"counts that overshoot while a block starts",
     {.launch = 5,
      .ready = FEW_WARPS,
      .arrive = 100,
      .exit = 4,
      .counted = 100,
      .passing = 100,
      .wholes = 1,
      .block_warps = 32,
      .report = 100}},
    {"two kinds of barrier in one block",
     {BUSY, .ready = HALF_OF_WARPS, .arrive = 90, .exit = 20, .counted = 100, .passing = 60,
      .wholes = 25, .block_warps = 4, .population = 8}},
    {"warps that stay", {BUSY, .ready = MOST_WARPS, .arrive = 1, .block_warps = 8}},
    {"kernels back to back",
     {BUSY, .kernel_blocks = 2, .ready = MOST_WARPS, .exit = 60, .arrive = 30, .block_warps = 4,
      .numbering = LATEST_FREED}},
    {"bursts between lulls",
     {BUSY, .ready = HALF_OF_WARPS, .exit = 1, .arrive = 3, .block_warps = 8, .lull_period = 100,
      .mshrs = 32, .mshr_idle = 60}},
};

static Density random_density(Random *random) { return (Density)random_below(random, DENSITIES); }

WarpMix warp_mix_random(Random *random, bool risky) {
  WarpMix mix = {0};
  Density *densities[] = {&mix.ready, &mix.fetchable, &mix.long_wait,
                          &mix.sfu,   &mix.lsu,       &mix.load};
  uint8_t *odds[] = {&mix.still,   &mix.unit_busy,   &mix.launch,    &mix.exit,    &mix.arrive,
                     &mix.miss,    &mix.evict,       &mix.report,    &mix.cached,  &mix.divergent,
                     &mix.passing, &mix.conflicting, &mix.mshr_idle, &mix.counted, &mix.stray};
  for (size_t i = 0; i < sizeof densities / sizeof *densities; i++)
    *densities[i] = random_density(random);
  for (size_t i = 0; i < sizeof odds / sizeof *odds; i++) *odds[i] = random_odds(random);
  /* Mostly keep the SM occupied and its inputs moving. */
  if (random_chance(random, 80)) mix.exit = (uint8_t)(mix.exit * mix.launch / 200);
  if (random_chance(random, 60)) mix.still = 0;
  if (!mix.report) mix.report = 1;
  mix.counted = risky ? mix.counted : 0;
  mix.wholes = risky ? random_odds(random) / 3 : 0;
  mix.stray = risky ? mix.stray / 4 : 0;
  mix.scrambled = random_chance(random, 30) ? 20 : 0;
  mix.stays_ready = random_chance(random, 50);
  mix.numbering = (Numbering)random_below(random, NUMBERINGS);
  mix.population = random_chance(random, 70) ? 0 : (uint8_t)random_magnitude(random, 2, 40);
  mix.elders = random_chance(random, 70) ? 0 : 30;
  mix.focus = random_chance(random, 50) ? 0 : random_odds(random);
  mix.pcs = random_chance(random, 50) ? 0 : (uint16_t)random_magnitude(random, 1, 300);
  mix.lull_period = random_chance(random, 80) ? 0 : (uint16_t)random_magnitude(random, 50, 2000);
  mix.block_warps = (uint8_t)random_magnitude(random, 2, 32);
  mix.equal_blocks = random_chance(random, 30);
  mix.tags = (uint16_t)random_magnitude(random, 1, 255);
  mix.mshrs = (uint8_t)random_magnitude(random, 0, 255);
  mix.kernel_blocks = random_chance(random, 30) ? 0 : (uint16_t)random_magnitude(random, 1, 200);
  return mix;
}

/* ---- The long episode ---- */

/* Warps contend in every cycle, so that a count that goes wrong for a moment changes a pick. */
static WarpMix contended(Random *random) {
  WarpMix mix = warp_mix_random(random, false);
  mix.ready = random_chance(random, 50) ? HALF_OF_WARPS : MOST_WARPS;
  mix.fetchable = HALF_OF_WARPS;
  mix.load = random_chance(random, 50) ? HALF_OF_WARPS : FEW_WARPS;
  mix.launch = mix.report = 100;
  mix.miss = MAX(mix.miss, 60);
  mix.evict = MAX(mix.evict, 60);
  mix.unit_busy = MIN(mix.unit_busy, 10);
  mix.mshrs = MAX(mix.mshrs, 32);
  mix.still = mix.scrambled = mix.population = 0;
  mix.kernel_blocks = mix.lull_period = 0;
  mix.equal_blocks = false;
  mix.focus = MIN(mix.focus, 30);
  return mix;
}

/* A cycle has room for one exit or arrival, so these share it. */
static void churn(WarpMix *mix) {
  mix->exit = 45;
  mix->arrive = 100;
  mix->block_warps = 3;
}

static void stay(WarpMix *mix) {
  mix->ready = MOST_WARPS;
  mix->exit = mix->arrive = 0;
}

static void sleep_through_16_bits(WarpMix *mix) {
  mix->exit = 1;
  mix->arrive = 3;
  mix->lull_period = 500;
  mix->lull = 1 << 16;
}

static void hurry_kernels(WarpMix *mix) {
  mix->exit = 100;
  mix->load = NO_WARP;
  mix->kernel_blocks = 1;
  mix->block_warps = 2;
}

WarpMix warp_mix_long(Random *random, uint64_t cycle, bool has_kernels, uint32_t *cycles) {
  static const struct {
    uint32_t end; /* in cycles; after the last they start over */
    void (*shape)(WarpMix *mix);
  } phases[] = {{320000, churn},
                {480000, stay},
                {550000, sleep_through_16_bits},
                {900000, hurry_kernels},
                {1200000, churn}};
  size_t phase = 0;
  while (cycle % phases[COUNT_OF(phases) - 1].end >= phases[phase].end) phase++;
  WarpMix mix = contended(random);
  (phases[phase].shape == hurry_kernels && !has_kernels ? churn : phases[phase].shape)(&mix);
  *cycles = random_magnitude(random, 500, 4000);
  return mix;
}

WarpMix warp_mix_swerve(Random *random, const WarpMix *mix) {
  static const uint8_t exits[] = {3, 10, 45, 100}, arrivals[] = {10, 30, 100, 100};
  WarpMix other = contended(random);
  other.ready = (Density)(FEW_WARPS + random_below(random, 3));
  other.exit = exits[random_below(random, COUNT_OF(exits))];
  other.arrive = arrivals[random_below(random, COUNT_OF(arrivals))];
  other.block_warps = (uint8_t)random_magnitude(random, 1, 8);
  other.kernel_blocks = mix->kernel_blocks ? (uint16_t)random_magnitude(random, 1, 30) : 0;
  return other;
}
