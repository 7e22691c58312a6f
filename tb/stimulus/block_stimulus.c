#include "base/alloc.h"
#include "base/bits.h"
#include "tb/stimulus/stimulus.h"

/* Numbers without a comment are percentages. */
typedef struct {
  uint32_t blocks;   /* the most in a grid for each SM; 0 for grids too large to finish */
  bool flat;         /* grids have one dimension */
  bool alone;        /* a block needs a whole SM */
  bool tiny;         /* an SM holds as many blocks as it can of any kernel */
  bool barred;       /* barriers are what limits a kernel */
  bool crowded;      /* only the two highest SMs become ready */
  bool in_waves;     /* blocks finish only while the dispatcher is quiet */
  bool by_turns;     /* or just after a delivery, so that they outlast their kernel's turn */
  uint8_t same_grid; /* launches that repeat the last */
  uint8_t launch;    /* idle cycles with a launch */
  uint8_t ready;     /* cycles in which a busy SM becomes ready */
  uint8_t done;      /* cycles in which an SM finishes a block */
  uint8_t slow;      /* SMs that are ten times slower */
  uint8_t still;     /* cycles in which no SM does anything */
  uint8_t alternate; /* launches that go back to the kernel before the last */

  /* For a sharing dispatcher. */
  uint8_t overlap;     /* other cycles with a launch, */
  uint8_t waiting;     /* while fewer kernels than this have blocks left */
  uint8_t urgent;      /* launches with a priority above 0 */
  uint8_t cooperative; /* launches that are, if they fit */
} BlockMix;

static const struct {
  const char *name;
  BlockMix mix;
} scenarios[] = {
    {"fewer blocks than SMs", {1, .launch = 100, .ready = 100, .done = 100}},
    {"everything at once", {20, .launch = 100, .ready = 100, .done = 100, .same_grid = 50}},
    {"full SMs", {40, .launch = 100, .ready = 100, .done = 1, .flat = true}},
    {"one grid again and again",
     {12, .launch = 100, .ready = 60, .done = 10, .slow = 40, .same_grid = 95}},
    {"one SM outruns the rest",
     {100, .launch = 100, .ready = 100, .done = 10, .slow = 90, .same_grid = 80}},
    {"thieves that are robbed in turn",
     {6, .launch = 100, .ready = 100, .done = 30, .slow = 50, .same_grid = 98}},
    {"queues that grow a block at a time",
     {5, .launch = 100, .ready = 100, .done = 15, .same_grid = 100, .flat = true, .alone = true}},
    {"SMs in step", {20, .launch = 100, .ready = 100, .done = 100, .still = 90}},
    {"long silences", {4, .launch = 3, .ready = 30, .done = 30, .still = 90, .same_grid = 50}},
    {"two kernels by turns",
     {8, .launch = 100, .ready = 100, .done = 20, .slow = 40, .same_grid = 98, .alternate = 90}},
    {"two streams",
     {8, .launch = 100, .ready = 100, .done = 20, .slow = 40, .same_grid = 95, .alternate = 90,
      .overlap = 10, .waiting = 2}},
    {"every id in flight",
     {1, .launch = 100, .ready = 100, .done = 1, .overlap = 100, .waiting = 16, .urgent = 50}},
    {"urgent kernels without end",
     {1, .launch = 100, .ready = 100, .done = 60, .same_grid = 90, .overlap = 30, .waiting = 4,
      .urgent = 90}},
    {"long kernels displaced",
     {10, .launch = 100, .ready = 60, .done = 30, .slow = 30, .same_grid = 60, .alternate = 50,
      .overlap = 1, .waiting = 4, .urgent = 60, .cooperative = 30}},
    {"waves of tiny blocks",
     {40, .launch = 100, .ready = 100, .done = 100, .flat = true, .tiny = true, .in_waves = true,
      .overlap = 1, .waiting = 1}},
    {"blocks that make way for another kernel's",
     {2, .launch = 100, .ready = 100, .done = 40, .by_turns = true, .overlap = 100, .waiting = 3}},
    {"two SMs take every block",
     {4, .launch = 100, .ready = 100, .done = 1, .flat = true, .tiny = true, .crowded = true}},
    {"barriers that run out",
     {1, .launch = 100, .ready = 100, .done = 10, .barred = true, .crowded = true, .overlap = 3,
      .waiting = 2}},
    {"cooperative kernels in the way",
     {1, .launch = 100, .ready = 60, .done = 30, .overlap = 10, .waiting = 2, .urgent = 60,
      .cooperative = 90}},
    {"the largest grids, all at once",
     {0, .launch = 100, .ready = 100, .done = 60, .overlap = 100, .waiting = 16, .urgent = 50}},
    {"the largest grids", {0, .launch = 100, .ready = 100, .done = 60}},
};

enum {
  SCENARIOS = COUNT_OF(scenarios),
  STREAM_BITS = 8,
  PRIORITIES = 8,
  LONGEST_WAVE = 4096, /* cycles, for a dispatcher that is never quiet */
  ORDINARY_CYCLES = 200000,
  ENDLESS = 4096 /* blocks for each SM in a grid that is not run to its end */
};

/* The fields of a launch that a later one may repeat. */
typedef struct {
  uint32_t grid_x, grid_y, grid_z, stream;
  SmAmounts needs;
} Launched;

typedef struct {
  BlockParams params;
  uint32_t longest_x, longest_yz;
  Random random;
  BlockMix mix;
  bool redraws;
  Launched kernel, kernel_before;
  SmMask slow;
  uint32_t cycles_left; /* before a grid that cannot finish is given up; 0 for any other */
  bool is_long;
  uint32_t cycle, large_grids; /* so far; the second, in the long episode */
} Chip;

static bool chance(Chip *chip, uint32_t percent) { return random_chance(&chip->random, percent); }

static uint32_t up_to(Chip *chip, uint32_t least, uint32_t most) {
  return random_magnitude(&chip->random, least, MAX(least, most));
}

static void redraw_mix(Chip *chip) {
  BlockMix *mix = &chip->mix;
  uint8_t *odds[] = {&mix->same_grid, &mix->launch,     &mix->ready,     &mix->done,
                     &mix->slow,      &mix->still,      &mix->alternate, &mix->overlap,
                     &mix->urgent,    &mix->cooperative};
  for (size_t i = 0; i < COUNT_OF(odds); i++) *odds[i] = random_odds(&chip->random);
  mix->same_grid = MAX(mix->same_grid, 40);
  mix->launch = MAX(mix->launch, 10);
  mix->ready = MAX(mix->ready, 10);
  mix->done = MAX(mix->done, 3);
  mix->still = chance(chip, 20) ? MIN(mix->still, 90) : 0;
  mix->blocks = !chip->is_long && chance(chip, 10) ? 0 : up_to(chip, 1, 128);
  mix->flat = chance(chip, 30);
  mix->alone = chance(chip, 10);
  mix->tiny = !mix->alone && chance(chip, 10);
  mix->in_waves = chance(chip, 10);
  mix->by_turns = chance(chip, 20);
  mix->waiting = chance(chip, 40) ? 0 : (uint8_t)up_to(chip, 1, BLOCK_MAX_KERNELS);
  if (mix->waiting && mix->blocks) mix->blocks = up_to(chip, 1, 16);
}

/* The sides are drawn in a random order, so that any of them can be the long one. */
static void draw_grid(Chip *chip, Launched *in) {
  uint32_t left = chip->mix.blocks ? chip->mix.blocks * chip->params.sms : BLOCK_MAX_GRID;
  uint32_t *sides[] = {&in->grid_x, &in->grid_y, &in->grid_z};
  unsigned first = chip->mix.flat ? 0 : random_below(&chip->random, 3);
  for (unsigned i = 0; i < 3; i++) {
    uint32_t *side = sides[(first + i) % 3];
    uint32_t most = MIN(left, side == &in->grid_x ? chip->longest_x : chip->longest_yz);
    if (chip->mix.flat && i) most = 1;
    bool is_even = chip->mix.flat || i == 2 || (!chip->mix.blocks && chance(chip, 60));
    *side = is_even ? 1 + random_below(&chip->random, most) : up_to(chip, 1, most);
    left /= *side;
  }
  if (!chip->mix.blocks || !chance(chip, 3)) return;
  /* As many blocks as SMs, one fewer or one more; or one. */
  uint32_t more = random_below(&chip->random, 4);
  in->grid_x = more == 3 ? 1 : MIN(MAX(chip->params.sms + more, 2) - 1, chip->longest_x);
  in->grid_y = in->grid_z = 1;
}

/* Often a need that some number of blocks just meets, or just misses. */
static uint32_t draw_need(Chip *chip, uint32_t capacity) {
  if (chance(chip, 50)) return up_to(chip, 0, capacity);
  uint32_t share = capacity / up_to(chip, 1, chip->params.sm_blocks);
  uint32_t margin = up_to(chip, 0, chance(chip, 50) ? 1 : 256);
  return chance(chip, 50) ? share - MIN(margin, share) : MIN(share + margin, capacity);
}

static void draw_kernel(Chip *chip, Launched *kernel) {
  SmAmounts *needs = &kernel->needs;
  draw_grid(chip, kernel);
  kernel->stream = chance(chip, 50) ? 0 : 1u << random_below(&chip->random, STREAM_BITS);
  needs->warps = chip->mix.alone ? chip->params.sm_warps : draw_need(chip, chip->params.sm_warps);
  needs->registers = draw_need(chip, chip->params.sm_registers);
  needs->shared = draw_need(chip, chip->params.sm_shared);
  needs->barriers = chance(chip, 70) ? 1 : up_to(chip, 0, BLOCK_MAX_BARRIERS);
  if (chip->mix.barred) needs->barriers = up_to(chip, 3, BLOCK_MAX_BARRIERS);
  if (chip->mix.tiny) {
    uint32_t blocks = chip->params.sm_blocks;
    *needs = (SmAmounts){1, 1, needs->registers / blocks, needs->shared / blocks, 1};
  }
  if (chip->mix.alone || needs->barriers < 2 || (!chip->mix.barred && chance(chip, 50))) return;
  needs->warps = 1; /* so that the barriers are what limits it */
  needs->registers = needs->shared = 0;
}

static void show_kernel(const Launched *kernel, BlockIn *in) {
  in->grid_x = kernel->grid_x;
  in->grid_y = kernel->grid_y;
  in->grid_z = kernel->grid_z;
  in->need_warps = kernel->needs.warps;
  in->need_registers = kernel->needs.registers;
  in->need_shared = kernel->needs.shared;
  in->need_barriers = kernel->needs.barriers;
  in->launch_stream = kernel->stream;
}

/* The fields of a launch that is not happening mean nothing, so a unit must ignore any value. */
static void scramble_kernel(Chip *chip, const BlockMonitor *seen, BlockIn *in) {
  Launched kernel = {.stream = random_below(&chip->random, 1 << STREAM_BITS)};
  draw_grid(chip, &kernel);
  kernel.needs.warps = random_below(&chip->random, 2 * WARP_MAX_WARPS);
  kernel.needs.registers = random_below(&chip->random, BLOCK_MAX_NEED + 1);
  kernel.needs.shared = random_below(&chip->random, BLOCK_MAX_NEED + 1);
  kernel.needs.barriers = random_below(&chip->random, 2 * BLOCK_MAX_BARRIERS);
  show_kernel(&kernel, in);
  in->launch_priority = random_below(&chip->random, PRIORITIES);
  if (!seen->is_sharing) return;
  in->launch_kernel = random_below(&chip->random, BLOCK_MAX_KERNELS);
  in->launch_cooperative = chance(chip, 50);
}

/* A new kernel, or one of the last two again. A grid may also differ in one side alone. */
static bool choose_kernel(Chip *chip) {
  Launched *kernel = &chip->kernel;
  if (chance(chip, chip->mix.alternate)) {
    Launched latest = *kernel;
    *kernel = chip->kernel_before;
    chip->kernel_before = latest;
  }
  Launched last = *kernel;
  bool repeats = last.grid_x && chance(chip, chip->mix.same_grid);
  if (!repeats && chip->redraws) redraw_mix(chip);
  if (!repeats || chance(chip, 20)) draw_kernel(chip, kernel);
  if (!repeats) return false;
  unsigned changed = chance(chip, 10) ? random_below(&chip->random, 4) : 4;
  kernel->grid_x = last.grid_x + (changed == 0 && last.grid_x < chip->longest_x);
  kernel->grid_y = last.grid_y + (changed == 1 && last.grid_y < 4);
  kernel->grid_z = last.grid_z + (changed == 2 && last.grid_z < 4);
  if (changed != 3) kernel->stream = last.stream;
  return true;
}

/* Of a set of ids that is not empty. */
static uint32_t any_id(Chip *chip, uint64_t ids) {
  for (uint32_t skipped = random_below(&chip->random, bits_count(ids)); skipped--;) ids &= ids - 1;
  return bits_first(ids);
}

/* The long episode has ordinary kernels, then two large ones, then the smallest, so that 16-bit
 * counts of blocks, steals and launches all wrap. Its SMs never rest. */
static void lengthen(Chip *chip) {
  BlockMix *mix = &chip->mix;
  Launched *kernel = &chip->kernel;
  mix->launch = mix->ready = 100;
  mix->done = MAX(mix->done, 30);
  mix->still = 0;
  mix->in_waves = mix->by_turns = false;
  if (chip->cycle < ORDINARY_CYCLES) return;
  chip->redraws = false;
  *mix = (BlockMix){1, .launch = 100, .ready = 100, .done = 100, .same_grid = 100, .slow = 30};
  if (chip->large_grids < 2 && chip->longest_x > UINT16_MAX) {
    bool is_flat = chip->large_grids++ == 0;
    kernel->grid_x = is_flat ? up_to(chip, 70000, 140000) : up_to(chip, 43, 80);
    kernel->grid_y = kernel->grid_z = is_flat ? 1 : 41;
    return;
  }
  mix->slow = 0;
  if (kernel->grid_x > 3 || chance(chip, 2)) kernel->grid_x = up_to(chip, 1, 3);
  kernel->grid_y = kernel->grid_z = 1;
}

static void launch(Chip *chip, const BlockMonitor *seen, BlockIn *in) {
  bool repeats = choose_kernel(chip);
  if (chip->is_long) lengthen(chip);
  if (!repeats || chance(chip, 30))
    for (unsigned sm = 0; sm < chip->params.sms; sm++)
      sm_mask_set(&chip->slow, sm, chance(chip, chip->mix.slow));
  const Launched *kernel = &chip->kernel;
  bool is_endless = (uint64_t)kernel->grid_x * kernel->grid_y * kernel->grid_z >
                    (uint64_t)ENDLESS * chip->params.sms;
  if (!chip->is_long && !chip->cycles_left && (is_endless || !chip->mix.blocks))
    chip->cycles_left = up_to(chip, 100, 1000) + 2 * chip->params.sms;
  in->launch = true;
  show_kernel(kernel, in);
  if (!seen->is_sharing) return;
  in->launch_kernel = any_id(chip, bits_below(BLOCK_MAX_KERNELS) & ~seen->in_flight);
  in->launch_priority = chance(chip, chip->mix.urgent) ? up_to(chip, 1, PRIORITIES - 1) : 0;
  in->launch_cooperative = chance(chip, chip->mix.cooperative);
}

static bool launches(Chip *chip, const BlockMonitor *seen) {
  if (!seen->may_be_busy) return chance(chip, chip->mix.launch);
  return seen->is_sharing && bits_count(seen->waiting) < chip->mix.waiting &&
         bits_count(seen->in_flight) < BLOCK_MAX_KERNELS && chance(chip, chip->mix.overlap);
}

/* The monitor drops a done_i from an SM that has no block of the kernel drawn. */
static void run_sms(Chip *chip, const BlockMonitor *seen, bool may_finish, BlockIn *in) {
  for (unsigned sm = 0; sm < chip->params.sms; sm++) {
    bool is_shut = chip->mix.crowded && sm + 2 < chip->params.sms;
    if (!is_shut && !sm_mask_has(&in->ready, sm) && chance(chip, chip->mix.ready))
      sm_mask_set(&in->ready, sm, true);
    if (may_finish && seen->used[sm].blocks && chance(chip, chip->mix.done) &&
        (!sm_mask_has(&chip->slow, sm) || chance(chip, 10)))
      sm_mask_set(&in->done, sm, true);
  }
  if (!seen->is_sharing || !sm_mask_any(&in->done)) return;
  uint64_t running = 0;
  FOR_EACH_BIT(id, seen->in_flight) running |= seen->kernels[id].residents ? bit(id) : 0;
  in->done_kernel = any_id(chip, running);
}

static bool next(void *stimulus, const SchedulerUnit *unit, PortIn *inputs) {
  Chip *chip = stimulus;
  const BlockMonitor *seen = &unit->monitor.block;
  BlockIn *in = &inputs->block;
  bool was_launch = in->launch;
  chip->cycle++;
  in->launch = false;
  in->ready = seen->still_ready;
  in->done = (SmMask){0};
  if (launches(chip, seen))
    launch(chip, seen, in);
  else if (was_launch && chance(chip, 50))
    scramble_kernel(chip, seen, in);
  bool is_held = chip->mix.by_turns ? !unit->out.block.valid : chip->mix.in_waves;
  bool may_finish =
      !is_held || unit->out.block.quiet || !seen->undelivered || chip->cycle % LONGEST_WAVE == 0;
  if (!chance(chip, chip->mix.still)) run_sms(chip, seen, may_finish, in);
  if (!chip->cycles_left) return true;
  return --chip->cycles_left > 0;
}

static void restart(void *stimulus) {
  Chip *chip = stimulus;
  chip->cycles_left = 0;
  if (!chip->mix.blocks) chip->kernel = chip->kernel_before = (Launched){0};
}

static void *create(const Port *port, unsigned scenario, uint64_t seed) {
  Chip *chip = xcalloc(1, sizeof *chip);
  chip->params = port->params.block;
  chip->longest_x = (uint32_t)bits_below(signals_find(&port->inputs, "grid_x")->bits);
  chip->longest_yz = (uint32_t)bits_below(signals_find(&port->inputs, "grid_y")->bits);
  chip->random = (Random){seed};
  chip->redraws = scenario >= SCENARIOS;
  if (chip->redraws)
    redraw_mix(chip);
  else
    chip->mix = scenarios[scenario].mix;
  return chip;
}

static void *create_long(const Port *port, uint64_t seed) {
  Chip *chip = create(port, SCENARIOS, seed);
  chip->is_long = true;
  redraw_mix(chip);
  return chip;
}

static void swerve(void *stimulus, uint64_t seed) {
  Chip *chip = stimulus;
  chip->random = (Random){seed};
  chip->mix.ready = (uint8_t)up_to(chip, 3, 100);
  chip->mix.done = (uint8_t)up_to(chip, 1, 100);
  chip->mix.still = chance(chip, 50) ? 0 : 90;
}

static const char *scenario_name(unsigned scenario) { return scenarios[scenario].name; }

#define SHAPED                                                                              \
  (BLOCK_READS(need_barriers) | BLOCK_READS(launch_kernel) | BLOCK_READS(launch_priority) | \
   BLOCK_READS(launch_stream) | BLOCK_READS(launch_cooperative) | BLOCK_READS(done_kernel))

const Stimulus block_stimulus = {SHAPED, SCENARIOS, scenario_name, create,
                                 next,   restart,   create_long,   swerve};
