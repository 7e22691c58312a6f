#include "sw/calibrate/fit.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"

enum { LINES_PER_KB = 8, MAX_ROUNDS = 3, MAX_TRIES = 12 };

/* A key, and the figure that shows it. */
typedef struct {
  const char *key;
  size_t offset;
  ProbeFigure figure;
  int direction;    /* 1 if the figure rises with the key, -1 if it falls */
  double tolerance; /* as a fraction of the figure */
  double dram_part; /* of the loads go on to DRAM, whose latency is taken off the figure */
} Knob;

#define FIELD(section, name) #section "." #name, offsetof(GpuConfig, section##_##name)
#define LATENCY(section, name, figure) \
  {FIELD(section, name), FIGURE_##figure, 1, .tolerance = 0.002}
#define RATE(section, name, figure) {FIELD(section, name), FIGURE_##figure, 1, .tolerance = 0.02}
#define UNIT(name) RATE(interval, name, name##_interval), LATENCY(latency, name, name##_latency)

/* Each figure depends little on the keys below its own. */
static const Knob knobs[] = {
    LATENCY(branch, taken_cycles, loop_latency),
    UNIT(simple),
    UNIT(int_add),
    UNIT(int_max),
    UNIT(int_mul),
    UNIT(int_mad),
    UNIT(f32_add),
    UNIT(f32_max),
    UNIT(f32_mul),
    UNIT(f32_mad),
    UNIT(f64_add),
    UNIT(f64_max),
    UNIT(f64_mul),
    UNIT(f64_mad),
    UNIT(shuffle),
    UNIT(sfu),
    UNIT(convert),
    LATENCY(barrier, cycles, barrier_latency),
    LATENCY(shared, latency, shared_latency),
    LATENCY(l1, latency, l1_latency),
    RATE(l1, bandwidth_4, l1_bandwidth_4),
    RATE(l1, bandwidth_8, l1_bandwidth_8),
    RATE(l1, bandwidth_16, l1_bandwidth_16),
    RATE(l2, bank_bytes, l2_bandwidth),
    LATENCY(l2, latency, l2_latency),
    {FIELD(l2, partition_latency), FIGURE_full_l2_latency, 1, .tolerance = 0.002, .dram_part = 0.5},
    LATENCY(l2, atomic_latency, atomic_latency),
    LATENCY(dram, latency, dram_latency),
    {FIELD(dram, turnaround), FIGURE_dram_copy, -1, .tolerance = 0.03},
    LATENCY(sm, turnaround_cycles, block_turnaround),
    LATENCY(gpu, launch_cycles, launch),
};

static bool set_key(GpuConfig *config, const char *key, double value, Error *error) {
  char text[CONFIG_TEXT_BYTES];
  snprintf(text, sizeof text, "%.0f", value);
  return config_set(config, key, text, error);
}

static const char *nearest_gpu(const double *figures) {
  if (figures[FIGURE_other_sector_latency] < 1.5 * figures[FIGURE_l1_latency]) return "gtx480";
  return figures[FIGURE_full_l2_latency] < 1.4 * figures[FIGURE_l2_latency] ? "v100" : "a100";
}

static double power_of_two_below(double value) { return exp2(floor(log2(fmax(value, 1)))); }

typedef struct {
  double ways, kb;
} Shape;

/* The cache nearest in size whose sets are a power of two, with `ways` ways or up to twice that. */
static Shape shape_cache(double kb, double banks, double ways) {
  double sets = banks * fmax(power_of_two_below(kb * LINES_PER_KB / banks / ways), LINES_PER_KB);
  ways = fmax(round(kb * LINES_PER_KB / sets), 1);
  return (Shape){ways, ways * sets / LINES_PER_KB};
}

/* GDDR states the clock of its data pins, which is several times that of its commands. */
static bool take_sizes(Fit *fit, const Survey *survey, Error *error) {
  enum { SECTOR_WIRES = 128, MOST_MEMORY_MB = 49152 };
  const DeviceAttributes *device = &survey->attributes;
  GpuConfig *config = &fit->config;
  double gearing = power_of_two_below((double)device->dram_mhz / config->dram_clock_mhz);
  double channels = ceil(gearing * device->dram_bus_bits * config->dram_read_cycles / SECTOR_WIRES);
  double banks = channels * config->l2_banks / config->dram_channels;
  Shape l1 = shape_cache(survey->figures[FIGURE_l1_size], 1, config->l1_ways);
  Shape l2 = shape_cache(device->l2_kb, banks, config->l2_ways);
  const char *stated = "as the driver states it", *shaped = "to suit the size";
  const struct {
    const char *key;
    double value;
    const char *origin;
  } sizes[] = {
      {"gpu.sms", device->sms, stated},
      {"gpu.clock_mhz", survey->figures[FIGURE_clock], "measured"},
      {"gpu.memory_mb", MIN(device->memory_mb, MOST_MEMORY_MB),
       "as the driver states it, up to 48 GB"},
      {"sm.warps", device->warps, stated},
      {"sm.blocks", device->blocks, stated},
      {"sm.registers", device->registers, stated},
      {"sm.shared_bytes", device->shared_bytes, stated},
      {"l1.size_kb", l1.kb, "the most that a pointer chase finds in it"},
      {"l1.ways", l1.ways, shaped},
      {"l2.size_kb", l2.kb, "nearest to what the driver states"},
      {"l2.ways", l2.ways, shaped},
      {"l2.banks", banks, "to suit the channels"},
      {"dram.channels", channels, "from the width of the bus"},
      {"dram.clock_mhz", device->dram_mhz / gearing, "from the memory's clock"},
  };
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    if (!set_key(config, sizes[i].key, sizes[i].value, error)) return false;
    arrput(fit->sources, ((FitSource){sizes[i].key, .origin = sizes[i].origin}));
  }
  return config_check(config, error);
}

static uint32_t *field(GpuConfig *config, const Knob *knob) {
  return (uint32_t *)((char *)config + knob->offset);
}

/* Gives NAN for a value that the key cannot take. */
static bool try_value(GpuConfig config, const Knob *knob, double value, double *figure,
                      Error *error) {
  Error refusal = {0};
  *figure = NAN;
  bool is_valid = set_key(&config, knob->key, value, &refusal) && config_check(&config, &refusal);
  error_clear(&refusal);
  if (!is_valid) return true;
  Prober *prober = prober_open(accelerator_open_card_model(&config, error), error);
  if (prober) *figure = figure_measure(prober, knob->figure);
  if (prober && knob->dram_part)
    *figure -= knob->dram_part * figure_measure(prober, FIGURE_dram_latency);
  return prober && prober_close(prober, error);
}

/* A try, and by how much it misses: above 0 if the value is too high. */
typedef struct {
  double value, miss;
} Try;

/* By secants, inside a bracket. A key that cannot close a quarter of the gap is not its cause, and
 * keeps its value. */
static bool turn(GpuConfig *config, const Knob *knob, double target, Error *error) {
  double start = *field(config, knob), value = start, figure;
  double low = -1, high = 8 * fmax(start, target) + 8;
  Try first = {0}, last = {0}, best = {0};
  for (int tries = 0; tries < MAX_TRIES && value > low && value < high; tries++) {
    if (!try_value(*config, knob, value, &figure, error)) return false;
    Try now = {value, knob->direction * (figure - target)};
    if (tries == 0) first = best = now;
    if (isnan(figure)) {
      *(value > start ? &high : &low) = value;
      value = round((low + high) / 2);
      continue;
    }
    if (fabs(now.miss) < fabs(best.miss)) best = now;
    if (fabs(now.miss) <= knob->tolerance * target) break;
    *(now.miss > 0 ? &high : &low) = value;
    double slope = tries ? (now.miss - last.miss) / (value - last.value) : 1;
    double step = slope > 0 ? fabs(now.miss) / slope : 2 * fabs(value - last.value);
    step = fmax(round(fmin(step, tries ? step : fmax(start, target / 2))), 1);
    last = now;
    value = fmin(fmax(value - copysign(step, now.miss), low + 1), high - 1);
  }
  if (fabs(best.miss) < 0.75 * fabs(first.miss)) *field(config, knob) = (uint32_t)best.value;
  return true;
}

static bool measure_model(Fit *fit, Error *error) {
  Prober *prober = prober_open(accelerator_open_card_model(&fit->config, error), error);
  for (ProbeFigure i = 0; prober && i < FIGURE_COUNT; i++)
    fit->model[i] = figure_measure(prober, i);
  return prober && prober_close(prober, error);
}

/* Each round searches afresh, so a key that was turned to make up for a later one goes back. */
bool fit_gpu(Fit *fit, const Survey *survey, Error *error) {
  *fit = (Fit){0};
  bool ok = config_load(&fit->config, nearest_gpu(survey->figures), error) &&
            take_sizes(fit, survey, error);
  GpuConfig start = fit->config;
  bool is_changed = true;
  for (int round = 0; ok && is_changed && round < MAX_ROUNDS; round++) {
    is_changed = false;
    for (const Knob *knob = knobs; ok && knob < knobs + COUNT_OF(knobs); knob++) {
      if (knob->dram_part && start.l2_partitions == 1) continue;
      uint32_t *value = field(&fit->config, knob), before = *value;
      *value = *field(&start, knob);
      double target =
          survey->figures[knob->figure] - knob->dram_part * survey->figures[FIGURE_dram_latency];
      ok = turn(&fit->config, knob, target, error);
      is_changed |= *value != before;
    }
  }
  for (size_t i = 0; i < COUNT_OF(knobs); i++)
    arrput(fit->sources, ((FitSource){knobs[i].key, .figure = knobs[i].figure}));
  if (ok && measure_model(fit, error)) return true;
  return fail(error, "cannot model %s: %s", survey->name, error->message);
}
