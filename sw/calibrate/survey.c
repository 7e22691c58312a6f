#include "sw/calibrate/survey.h"

#include <math.h>

#include "base/alloc.h"
#include "base/json.h"

const char *const figure_names[] = {
#define FIGURE(name, ...) #name,
#include "sw/calibrate/figures.def"
};

const char *const figure_units[] = {
#define FIGURE(name, unit, ...) unit,
#include "sw/calibrate/figures.def"
};

double figure_measure(Prober *prober, ProbeFigure figure) {
  unsigned sms = prober_gpu(prober)->attributes.sms, l2_kb = prober_gpu(prober)->attributes.l2_kb;
  switch (figure) {
#define FIGURE(name, unit, how) \
  case FIGURE_##name: return how;
#include "sw/calibrate/figures.def"
    default: return NAN;
  }
}

static json_t *point(unsigned x, double y) { return json_pack("[if]", x, y); }

static json_t *measure_curves(Prober *prober) {
  const DeviceAttributes *device = &prober_gpu(prober)->attributes;
  json_t *latency = json_array(), *cache = json_array();
  for (unsigned kb = 2; kb <= 3 * device->l2_kb; kb += kb & (kb - 1) ? kb / 3 : kb / 2)
    json_array_append_new(latency, point(kb, probe_chase(prober, kb)));
  for (unsigned kb = PROBE_SWEEP_UNIT_KB; kb <= 4 * device->l2_kb; kb *= 4)
    json_array_append_new(cache, point(kb, probe_sweep(prober, kb, device->sms)));
  json_t *curves = json_pack("{so so}", "latency", latency, "cache", cache);
  for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
    json_t *curve = json_array();
    for (unsigned warps = 1; 2 * warps <= device->warps; warps *= 3)
      json_array_append_new(curve, point(2 * warps, probe_stream(prober, stream, 32 * warps, 2)));
    json_object_set_new(curves, stream_names[stream], curve);
  }
  return curves;
}

static json_t *describe(const Survey *survey, bool is_simulated, json_t *curves) {
  json_t *attributes = json_object(), *figures = json_object();
#define ADD(name) json_object_set_new(attributes, #name, json_integer(survey->attributes.name))
  ADD(sms), ADD(clock_mhz), ADD(memory_mb), ADD(l2_kb), ADD(dram_mhz), ADD(dram_bus_bits);
  ADD(warps), ADD(blocks), ADD(registers), ADD(shared_bytes);
#undef ADD
  for (ProbeFigure i = 0; i < FIGURE_COUNT; i++)
    json_object_set_new(figures, figure_names[i],
                        json_pack("{sf ss}", "value", survey->figures[i], "unit", figure_units[i]));
  return json_pack("{ss si so sb so so so}", "format", "heddle-probes", "version", 1, "device",
                   json_text(survey->name), "simulated", is_simulated, "attributes", attributes,
                   "figures", figures, "curves", curves);
}

bool survey_take(Survey *survey, Accelerator *gpu, Error *error) {
  Prober *prober = prober_open(gpu, error);
  if (!prober) return false;
  memcpy(survey->name, gpu->name, sizeof survey->name);
  survey->attributes = gpu->attributes;
  for (ProbeFigure i = 0; i < FIGURE_COUNT; i++) survey->figures[i] = figure_measure(prober, i);
  survey->raw = describe(survey, !gpu->is_noisy, measure_curves(prober));
  bool ok = prober_close(prober, error);
  for (ProbeFigure i = 0; ok && i < FIGURE_COUNT; i++)
    if (!isfinite(survey->figures[i]) || survey->figures[i] < 0)
      ok = fail(error, "%s of %s came out as %g %s; is another program using the GPU?",
                figure_names[i], survey->name, survey->figures[i], figure_units[i]);
  if (!ok) json_decref(survey->raw);
  return ok;
}
