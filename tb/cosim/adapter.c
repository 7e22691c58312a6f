#include "tb/cosim/adapter.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "base/demangle.h"
#include "base/hot.h"

typedef struct {
  union {
    WarpPort warp;
    BlockPort block;
  };
  AdapterSetup setup;
  const GpuMoment *moment;
  uint64_t launch, launch_cycle; /* of the last step, and the unit's first cycle in it */
  bool launch_shown;
  Recorder recorder;
  SchedulerUnit unit;
} Adapter;

static bool is_warp(const Adapter *adapter) { return adapter->unit.port->params.kind == PORT_WARP; }

__attribute__((cold, noinline)) static void note_failure(Adapter *adapter, const PortIn *in) {
  Findings *findings = adapter->setup.verdict->findings = xaligned(sizeof *findings);
  const GpuMoment *moment = adapter->moment;
  findings->kernel = demangle_name(moment->kernel);
  char *who = is_warp(adapter) ? xasprintf("SM %u's warp scheduler", adapter->setup.sm)
                               : xstrdup("the block dispatcher");
  char *when = xasprintf("at cycle %" PRIu64 " (kernel %s, launch %" PRIu64 ")", moment->cycle,
                         findings->kernel, moment->launch);
  findings->explanation = unit_explain(&adapter->unit, in, who, when);
  findings->origin = xasprintf("%s %s", who, when);
  findings->evidence = (Evidence){.setup = adapter->setup.unit,
                                  .origin = findings->origin,
                                  .kernel = findings->kernel,
                                  .launch = moment->launch,
                                  .launch_cycle = adapter->launch_cycle,
                                  .sm = adapter->setup.sm};
  findings->cycle = moment->cycle;
  findings->is_in_wave =
      adapter->launch_shown && window_has_cycle(adapter->setup.window, moment->cycle);
  findings->failure = adapter->unit.failure;
  findings->recorder = adapter->recorder;
  adapter->recorder = (Recorder){0};
  free(who);
  free(when);
}

static void begin_launch(Adapter *adapter) {
  adapter->launch = adapter->moment->launch;
  adapter->launch_cycle = adapter->moment->cycle;
  adapter->launch_shown =
      adapter->setup.probe && window_has_kernel(adapter->setup.window, adapter->moment);
}

static void feed_probe(Adapter *adapter, const PortIn *in) {
  const AdapterSetup *setup = &adapter->setup;
  if (!window_has_cycle(setup->window, adapter->moment->cycle)) return;
  wave_move_to(setup->probe->wave, adapter->moment);
  probe_sample(setup->probe, &adapter->unit, in, false);
  if (is_warp(adapter)) {
    SmView view = {0};
    gpu_view_sm(setup->gpu, setup->sm, &adapter->unit.out.warp, &view);
    probe_sample_warps(setup->probe, &view);
  }
  wave_send(setup->probe->wave);
}

static inline bool step(Adapter *adapter, const PortIn *in, bool is_landmark) {
  SchedulerUnit *unit = &adapter->unit;
  if (adapter->launch != adapter->moment->launch) begin_launch(adapter);
  if (adapter->setup.record_bytes)
    recorder_add(&adapter->recorder, adapter->moment->cycle, in, is_landmark);
  bool ok = unit_step(unit, in);
  if (unit->rtl && unit->reference) adapter->setup.verdict->decisions += unit_decisions(unit);
  if (adapter->launch_shown) feed_probe(adapter, in);
  if (!ok) note_failure(adapter, in);
  return ok;
}

/* Only the words of the port's layout are read, so either struct can stand for the union. */
HOT_LOOP static bool step_warps(WarpPort *port, const WarpIn *in, WarpOut *out) {
  Adapter *adapter = (Adapter *)port;
  bool ok = step(adapter, (const PortIn *)in, in->launch || in->exit);
  *out = adapter->unit.out.warp;
  return ok;
}

static bool step_blocks(BlockPort *port, const BlockIn *in, BlockOut *out) {
  Adapter *adapter = (Adapter *)port;
  bool ok = step(adapter, (const PortIn *)in, false);
  *out = adapter->unit.out.block;
  return ok;
}

static Adapter *create(const AdapterSetup *setup) {
  Adapter *adapter = xaligned(sizeof *adapter);
  adapter->setup = *setup;
  adapter->launch = UINT64_MAX;
  unit_start(&adapter->unit, &setup->unit);
  adapter->moment =
      is_warp(adapter) ? gpu_sm_moment(setup->gpu, setup->sm) : gpu_moment(setup->gpu);
  recorder_start(&adapter->recorder, &adapter->unit.port->layout, setup->record_bytes);
  return adapter;
}

static void destroy(Adapter *adapter) {
  unit_end(&adapter->unit);
  recorder_free(&adapter->recorder);
  free(adapter);
}

static unsigned stat_count(const UnitSetup *setup) {
  return setup->shim ? setup->dut->design.stats.count : setup->dut->reference.stats.count;
}

static void destroy_warps(WarpPort *port) { destroy((Adapter *)port); }
static void destroy_blocks(BlockPort *port) { destroy((Adapter *)port); }

WarpPort *adapter_for_warps(const AdapterSetup *setup) {
  Adapter *adapter = create(setup);
  adapter->warp =
      (WarpPort){step_warps, destroy_warps, adapter->unit.port->reads, stat_count(&setup->unit)};
  return &adapter->warp;
}

BlockPort *adapter_for_blocks(const AdapterSetup *setup) {
  Adapter *adapter = create(setup);
  adapter->block =
      (BlockPort){step_blocks, destroy_blocks, adapter->unit.port->reads, stat_count(&setup->unit)};
  return &adapter->block;
}
