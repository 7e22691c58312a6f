#include "base/alloc.h"
#include "base/bits.h"
#include "tb/stimulus/stimulus.h"

/* Numbers without a comment are percentages. */
typedef struct {
  uint32_t blocks;   /* the most in a grid for each SM; 0 for grids too large to finish */
  bool flat;         /* grids have one dimension */
  bool alone;        /* a block needs a whole SM */
  uint8_t same_grid; /* launches that repeat the last */
  uint8_t launch;    /* idle cycles with a launch */
  uint8_t ready;     /* cycles in which a busy SM becomes ready */
  uint8_t done;      /* cycles in which an SM finishes a block */
  uint8_t slow;      /* SMs that are ten times slower */
  uint8_t still;     /* cycles in which no SM does anything */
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
    {"the largest grids", {0, .launch = 100, .ready = 100, .done = 60}},
};

enum { SCENARIOS = COUNT_OF(scenarios) };

typedef struct {
  BlockParams params;
  uint32_t longest_x, longest_yz;
  Random random;
  BlockMix mix;
  bool redraws;
  BlockIn kernel;
  SmMask slow;
  uint32_t cycles_left; /* before a grid that cannot finish is given up; 0 for any other */
} Chip;

static bool chance(Chip *chip, uint32_t percent) { return random_chance(&chip->random, percent); }

static uint32_t up_to(Chip *chip, uint32_t least, uint32_t most) {
  return random_magnitude(&chip->random, least, MAX(least, most));
}

static void redraw_mix(Chip *chip) {
  BlockMix *mix = &chip->mix;
  uint8_t *odds[] = {&mix->same_grid, &mix->launch, &mix->ready,
                     &mix->done,      &mix->slow,   &mix->still};
  for (size_t i = 0; i < COUNT_OF(odds); i++) *odds[i] = random_odds(&chip->random);
  mix->same_grid = MAX(mix->same_grid, 40);
  mix->launch = MAX(mix->launch, 10);
  mix->ready = MAX(mix->ready, 10);
  mix->done = MAX(mix->done, 3);
  mix->still = chance(chip, 20) ? MIN(mix->still, 90) : 0;
  mix->blocks = chance(chip, 10) ? 0 : up_to(chip, 1, 128);
  mix->flat = chance(chip, 30);
  mix->alone = chance(chip, 10);
}

/* The sides are drawn in a random order, so that any of them can be the long one. */
static void draw_grid(Chip *chip, BlockIn *in) {
  uint32_t left = chip->mix.blocks ? chip->mix.blocks * chip->params.sms : BLOCK_MAX_GRID;
  uint32_t *sides[] = {&in->grid_x, &in->grid_y, &in->grid_z};
  unsigned first = chip->mix.flat ? 0 : random_below(&chip->random, 3);
  for (unsigned i = 0; i < 3; i++) {
    uint32_t *side = sides[(first + i) % 3];
    uint32_t most = MIN(left, side == &in->grid_x ? chip->longest_x : chip->longest_yz);
    if (chip->mix.flat && i) most = 1;
    *side = chip->mix.flat || i == 2 ? 1 + random_below(&chip->random, most) : up_to(chip, 1, most);
    left /= *side;
  }
}

/* Often a need that some number of blocks just meets, or just misses. */
static uint32_t draw_need(Chip *chip, uint32_t capacity) {
  if (chance(chip, 50)) return up_to(chip, 0, capacity);
  uint32_t share = capacity / up_to(chip, 1, chip->params.sm_blocks);
  uint32_t margin = up_to(chip, 0, chance(chip, 50) ? 1 : 256);
  return chance(chip, 50) ? share - MIN(margin, share) : MIN(share + margin, capacity);
}

static void draw_kernel(Chip *chip, BlockIn *in) {
  draw_grid(chip, in);
  in->need_warps = chip->mix.alone ? chip->params.sm_warps : draw_need(chip, chip->params.sm_warps);
  in->need_registers = draw_need(chip, chip->params.sm_registers);
  in->need_shared = draw_need(chip, chip->params.sm_shared);
  in->need_barriers = chance(chip, 70) ? 1 : up_to(chip, 0, BLOCK_MAX_BARRIERS);
  if (chip->mix.alone || in->need_barriers < 2 || chance(chip, 50)) return;
  in->need_warps = 1; /* so that the barriers are what limits it */
  in->need_registers = in->need_shared = 0;
}

/* The fields of a launch that is not happening mean nothing, so a unit must ignore any value. */
static void scramble_kernel(Chip *chip, BlockIn *in) {
  draw_grid(chip, in);
  in->need_warps = random_below(&chip->random, 2 * WARP_MAX_WARPS);
  in->need_registers = random_below(&chip->random, BLOCK_MAX_NEED + 1);
  in->need_shared = random_below(&chip->random, BLOCK_MAX_NEED + 1);
  in->need_barriers = random_below(&chip->random, 2 * BLOCK_MAX_BARRIERS);
}

static void launch(Chip *chip, BlockIn *in) {
  BlockIn *kernel = &chip->kernel, last = *kernel;
  bool repeats = last.grid_x && chance(chip, chip->mix.same_grid);
  if (!repeats && chip->redraws) redraw_mix(chip);
  if (!repeats || chance(chip, 20)) draw_kernel(chip, kernel);
  /* A grid may also differ from the last in one side alone. */
  unsigned changed = repeats && chance(chip, 10) ? random_below(&chip->random, 3) : 3;
  if (repeats) {
    kernel->grid_x = last.grid_x + (changed == 0 && last.grid_x < chip->longest_x);
    kernel->grid_y = last.grid_y + (changed == 1 && last.grid_y < 4);
    kernel->grid_z = last.grid_z + (changed == 2 && last.grid_z < 4);
  }
  if (!repeats || chance(chip, 30))
    for (unsigned sm = 0; sm < chip->params.sms; sm++)
      sm_mask_set(&chip->slow, sm, chance(chip, chip->mix.slow));
  chip->cycles_left = chip->mix.blocks ? 0 : up_to(chip, 100, 1000) + 2 * chip->params.sms;
  in->launch = true;
  in->grid_x = kernel->grid_x;
  in->grid_y = kernel->grid_y;
  in->grid_z = kernel->grid_z;
  in->need_warps = kernel->need_warps;
  in->need_registers = kernel->need_registers;
  in->need_shared = kernel->need_shared;
  in->need_barriers = kernel->need_barriers;
}

static void run_sms(Chip *chip, const BlockMonitor *seen, BlockIn *in) {
  for (unsigned sm = 0; sm < chip->params.sms; sm++) {
    if (!sm_mask_has(&in->ready, sm) && chance(chip, chip->mix.ready))
      sm_mask_set(&in->ready, sm, true);
    if (seen->resident[sm] && chance(chip, chip->mix.done) &&
        (!sm_mask_has(&chip->slow, sm) || chance(chip, 10)))
      sm_mask_set(&in->done, sm, true);
  }
}

static bool next(void *stimulus, const SchedulerUnit *unit, PortIn *inputs) {
  Chip *chip = stimulus;
  const BlockMonitor *seen = &unit->monitor.block;
  BlockIn *in = &inputs->block;
  bool was_launch = in->launch;
  in->launch = false;
  in->ready = seen->still_ready;
  in->done = (SmMask){0};
  if (!seen->may_be_busy && chance(chip, chip->mix.launch))
    launch(chip, in);
  else if (was_launch && chance(chip, 50))
    scramble_kernel(chip, in);
  if (!chance(chip, chip->mix.still)) run_sms(chip, seen, in);
  if (!chip->cycles_left) return true;
  return --chip->cycles_left > 0;
}

static void restart(void *stimulus) {
  Chip *chip = stimulus;
  chip->cycles_left = 0;
  if (!chip->mix.blocks) chip->kernel = (BlockIn){0};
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

static const char *scenario_name(unsigned scenario) { return scenarios[scenario].name; }

const Stimulus block_stimulus = {
    BLOCK_READS(need_barriers), SCENARIOS, scenario_name, create, next, restart, NULL};
