#include "tb/cosim/cosim.h"

#include <string.h>

#include "base/alloc.h"
#include "base/number.h"
#include "csim/sched/block_reference.h"
#include "csim/sched/warp_reference.h"
#include "tb/cosim/adapter.h"
#include "tb/cosim/lockstep/isolation.h"
#include "tb/cosim/replay/traffic.h"

/* One port's design under test, and how its units start outside and inside the waveform. */
typedef struct {
  Dut dut;
  UnitSetup plain, traced;
} Side;

struct Cosim {
  Schedulers schedulers;
  CosimOptions options;
  Side sides[PORT_KINDS];
  Verdict *verdicts;  /* the dispatcher's, and then each SM's */
  Cover *last_covers; /* as they were at a failure, whose explanation plays it many times again */
  Window window;
  Wave *wave;
  unsigned sms;
  uint64_t recorded; /* the unit of --record: an SM, `sms` for the dispatcher, or UINT64_MAX */
  Probe probes[BLOCK_MAX_SMS], dispatcher_probe; /* attached if they have a wave */
};

/* ---- Choosing and building ---- */

static bool open_users_files(Cosim *cosim, const PortParams params[PORT_KINDS], Error *error) {
  const CosimOptions *options = &cosim->options;
  bool named[PORT_KINDS] = {options->warp_policy_named, options->block_policy_named};
  for (size_t i = 0; i < COSIM_MAX_RTL_FILES; i++) {
    if (!options->rtl_files[i]) continue;
    Dut dut;
    bool ok = dut_from_file(&dut, options->rtl_files[i], params, named, error);
    Dut *place = &cosim->sides[dut.design.port.params.kind].dut;
    if (ok && place->design.file)
      ok = fail(error, "%s and %s are both a %s; --rtl takes one file for each port",
                place->design.file, dut.design.file, dut.design.port.info->title);
    if (!ok) return dut_free(&dut), false;
    *place = dut;
  }
  return true;
}

static bool build_side(const Cosim *cosim, Side *side, bool needs_plain, Error *error) {
  const Design *design = &side->dut.design;
  CosimEngine engine = cosim->options.engine;
  /* The model trusts what a port answers, so a user's unit is held to the rules in every engine. */
  side->plain = (UnitSetup){.dut = &side->dut,
                            .no_reference = engine == COSIM_RTL,
                            .no_monitor = engine == COSIM_RTL && design->built_in,
                            .no_contracts = true};
  side->traced = side->plain;
  if (needs_plain && !(side->plain.shim = variant_load(design, VARIANT_FAST, error))) return false;
  return !cosim->options.wave.path ||
         (side->traced.shim = variant_load(design, VARIANT_TRACED, error));
}

/* The reference is held to the rules, as the Verilog would be. */
static bool take_reference(Side *side, const PortParams *params, Error *error) {
  Dut *dut = &side->dut;
  if (!dut->design.file) dut->reference = reference_built_in(params);
  side->plain = (UnitSetup){.dut = dut};
  return dut->reference.name ||
         fail(error, "the model engine runs no Verilog, and %s has no C reference to run instead",
              dut->design.file);
}

static bool find_recorded(Cosim *cosim, Error *error) {
  const char *name = cosim->options.record;
  cosim->recorded = name ? cosim->sms : UINT64_MAX;
  return !name || !strcmp(name, "dispatcher") ||
         (!strncmp(name, "sm", 2) &&
          parse_whole("", name + 2, 0, cosim->sms - 1, &cosim->recorded, error)) ||
         fail(error, "--record takes sm0 to sm%u, or dispatcher, not '%s'", cosim->sms - 1, name);
}

static bool build(Cosim *cosim, const GpuConfig *config, Error *error) {
  const WaveOptions *wave = &cosim->options.wave;
  PortParams params[PORT_KINDS] = {port_params(config, PORT_WARP), port_params(config, PORT_BLOCK)};
  cosim->sms = params[PORT_BLOCK].block.sms;
  if (!window_parse(&cosim->window, wave, cosim->sms, error) || !find_recorded(cosim, error) ||
      !open_users_files(cosim, params, error))
    return false;
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) {
    Side *side = &cosim->sides[kind];
    if (cosim->options.engine == COSIM_MODEL) {
      if (!take_reference(side, &params[kind], error)) return false;
      continue;
    }
    bool needs_plain = !wave->path || (kind == PORT_WARP && wave->sms);
    if (!side->dut.design.file && !dut_built_in(&side->dut, &params[kind], error)) return false;
    if (!build_side(cosim, side, needs_plain, error)) return false;
  }
  return true;
}

static bool start_wave(Cosim *cosim, Error *error) {
  if (!(cosim->wave = wave_join(cosim->options.wave.feed, error))) return false;
  probe_attach(&cosim->dispatcher_probe, cosim->wave, &cosim->sides[PORT_BLOCK].traced, 0, false);
  for (unsigned sm = 0; sm < cosim->sms; sm++)
    if (window_has_sm(&cosim->window, sm))
      probe_attach(&cosim->probes[sm], cosim->wave, &cosim->sides[PORT_WARP].traced, sm, true);
  return true;
}

/* ---- The model's factory ---- */

static AdapterSetup adapter_setup(Cosim *cosim, PortKind kind, const Gpu *gpu, unsigned sm,
                                  Probe *probe) {
  const Side *side = &cosim->sides[kind];
  AdapterSetup setup = {probe ? side->traced : side->plain,
                        gpu,
                        sm,
                        &cosim->verdicts[kind == PORT_WARP ? 1 + sm : 0],
                        probe,
                        .window = &cosim->window};
  setup.unit.seed = sm + 1;
  if (cosim->recorded == (kind == PORT_WARP ? sm : cosim->sms))
    setup.record_bytes = RECORD_NAMED_BYTES;
  else if (setup.unit.shim && !setup.unit.no_monitor)
    setup.record_bytes = RECORD_SHARED_BYTES / (cosim->sms + 1);
  return setup;
}

static WarpPort *make_warp_port(Schedulers *self, const Gpu *gpu, const WarpParams *params,
                                unsigned sm) {
  Cosim *cosim = (Cosim *)self;
  if (!cosim->sides[PORT_WARP].dut.design.file) return warp_reference_create(params);
  Probe *probe = &cosim->probes[sm];
  AdapterSetup setup = adapter_setup(cosim, PORT_WARP, gpu, sm, probe->wave ? probe : NULL);
  return adapter_for_warps(&setup);
}

static BlockPort *make_block_port(Schedulers *self, const Gpu *gpu, const BlockParams *params) {
  Cosim *cosim = (Cosim *)self;
  if (!cosim->sides[PORT_BLOCK].dut.design.file) return block_reference_create(params);
  AdapterSetup setup =
      adapter_setup(cosim, PORT_BLOCK, gpu, 0, cosim->wave ? &cosim->dispatcher_probe : NULL);
  return adapter_for_blocks(&setup);
}

static WarpPort *tapped_warp_port(Schedulers *self, const Gpu *gpu, const WarpParams *params,
                                  unsigned sm) {
  return traffic_tap_warps(make_warp_port(self, gpu, params, sm), ((Cosim *)self)->options.traffic,
                           gpu, params, sm);
}

static BlockPort *tapped_block_port(Schedulers *self, const Gpu *gpu, const BlockParams *params) {
  return traffic_tap_blocks(make_block_port(self, gpu, params), ((Cosim *)self)->options.traffic,
                            gpu, params);
}

/* ---- Opening and closing ---- */

static Cosim *create(const CosimOptions *options) {
  Cosim *cosim = xcalloc(1, sizeof *cosim);
  cosim->schedulers = (Schedulers){.warp = tapped_warp_port, .block = tapped_block_port};
  cosim->options = *options;
  return cosim;
}

bool cosim_prepare(const CosimOptions *options, const GpuConfig *config, Error *error) {
  PortParams params[PORT_KINDS] = {port_params(config, PORT_WARP), port_params(config, PORT_BLOCK)};
  if (!design_check_settings(options->rtl_files, COSIM_MAX_RTL_FILES, params, error)) return false;
  Cosim *cosim = create(options);
  bool ok = place_check(&options->evidence, error) && build(cosim, config, error);
  return cosim_close(cosim, error) && ok;
}

Cosim *cosim_open(const CosimOptions *options, const GpuConfig *config, Error *error) {
  Cosim *cosim = create(options);
  if (!build(cosim, config, error) || (options->wave.path && !start_wave(cosim, error))) {
    cosim_close(cosim, error);
    return NULL;
  }
  cosim->verdicts = xaligned((1 + cosim->sms) * sizeof *cosim->verdicts);
  cosim->schedulers.in_cycle_order = cosim->wave ||
                                     !dut_is_isolated(&cosim->sides[PORT_WARP].dut) ||
                                     !dut_is_isolated(&cosim->sides[PORT_BLOCK].dut);
  return cosim;
}

Schedulers *cosim_schedulers(Cosim *cosim) { return &cosim->schedulers; }

bool cosim_explain(Cosim *cosim, Error *error) {
  const CosimOptions *options = &cosim->options;
  Findings *findings = findings_earliest(cosim->verdicts, 1 + cosim->sms);
  if (!findings) return false;
  if (!findings->evidence.setup.shim)
    return !fail_with(error, STATUS_MISMATCH, "%s", findings->explanation);
  if (!cosim->last_covers) cosim->last_covers = cosim_covers(cosim);
  EvidencePlace place = options->evidence;
  place.spared = options->wave.path;
  findings_explain(findings, &place, options->command ? options->command : "PROGRAM", error);
  return true;
}

static CosimPortReport report_side(const Cosim *cosim, PortKind kind) {
  const Dut *dut = &cosim->sides[kind].dut;
  return (CosimPortReport){
      .rtl_file = dut->design.built_in ? NULL : dut->design.file,
      .reference = dut->reference.name,
      .stats = cosim->options.engine == COSIM_MODEL ? &dut->reference.stats : &dut->design.stats,
      .rules_only = cosim->options.engine == COSIM_LOCKSTEP && !dut->reference.name};
}

CosimReport cosim_report(const Cosim *cosim) {
  CosimReport report = {.warp = report_side(cosim, PORT_WARP),
                        .block = report_side(cosim, PORT_BLOCK)};
  for (unsigned i = 0; i <= cosim->sms; i++) {
    report.decisions += cosim->verdicts[i].decisions;
    report.mismatches |= cosim->verdicts[i].findings != NULL;
  }
  return report;
}

Cover *cosim_covers(const Cosim *cosim) {
  Cover *all = NULL;
  for (size_t i = 0; i < arrlenu(cosim->last_covers); i++) covers_add(&all, &cosim->last_covers[i]);
  if (all) return all;
  for (const Side *side = cosim->sides; side < cosim->sides + PORT_KINDS; side++) {
    const Shim *variants[] = {side->plain.shim, side->traced.shim};
    for (size_t v = 0; !side->dut.design.built_in && v < COUNT_OF(variants); v++) {
      Cover *own = variants[v] ? covers_read(variants[v], &side->dut.design) : NULL;
      for (size_t i = 0; i < arrlenu(own); i++) covers_add(&all, &own[i]);
      covers_free(own);
    }
  }
  return all;
}

bool cosim_close(Cosim *cosim, Error *error) {
  bool ok = !cosim->wave || wave_close(cosim->wave, error);
  for (unsigned sm = 0; sm < cosim->sms; sm++) probe_free(&cosim->probes[sm]);
  probe_free(&cosim->dispatcher_probe);
  for (PortKind kind = 0; kind < PORT_KINDS; kind++) dut_free(&cosim->sides[kind].dut);
  for (unsigned i = 0; cosim->verdicts && i <= cosim->sms; i++)
    findings_free(cosim->verdicts[i].findings);
  free(cosim->verdicts);
  covers_free(cosim->last_covers);
  window_free(&cosim->window);
  free(cosim);
  return ok;
}
