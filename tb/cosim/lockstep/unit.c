#include "tb/cosim/lockstep/unit.h"

#include <string.h>

#include "base/bits.h"

static bool is_warp(const SchedulerUnit *unit) { return unit->port->params.kind == PORT_WARP; }

static void start_checks(SchedulerUnit *unit) {
  const Reference *reference = &unit->setup.dut->reference;
  monitor_start(&unit->monitor, unit->port);
  if (!reference->name || unit->setup.no_reference) return;
  if (is_warp(unit))
    unit->reference = reference->create_warp(&unit->port->params.warp);
  else
    unit->reference = reference->create_block(&unit->port->params.block);
}

static void end_checks(SchedulerUnit *unit) {
  monitor_free(&unit->monitor);
  if (!unit->reference) return;
  if (is_warp(unit))
    ((WarpPort *)unit->reference)->destroy(unit->reference);
  else
    ((BlockPort *)unit->reference)->destroy(unit->reference);
}

void unit_start(SchedulerUnit *unit, const UnitSetup *setup) {
  memset(unit, 0, sizeof *unit);
  unit->setup = *setup;
  unit->port = &setup->dut->design.port;
  start_checks(unit);
  if (!setup->shim) return;
  unit->rtl = setup->shim->create(setup->seed, setup->silent);
  setup->shim->select_mutant(unit->rtl, setup->mutant);
  setup->shim->skip_contracts(unit->rtl, setup->no_contracts);
}

void unit_end(SchedulerUnit *unit) {
  end_checks(unit);
  if (unit->rtl) unit->setup.shim->destroy(unit->rtl);
}

static void step_reference(SchedulerUnit *unit, const PortIn *in, PortOut *out) {
  if (is_warp(unit))
    ((WarpPort *)unit->reference)->step(unit->reference, &in->warp, &out->warp);
  else
    ((BlockPort *)unit->reference)->step(unit->reference, &in->block, &out->block);
}

/* A user's module may be quiet less or more often than its reference, as long as it tells the
 * truth. A cycle can then be skipped only if both are. */
static void agree_on_quiet(SchedulerUnit *unit) {
  bool *actual = is_warp(unit) ? &unit->out.warp.quiet : &unit->out.block.quiet;
  bool *expected = is_warp(unit) ? &unit->expected.warp.quiet : &unit->expected.block.quiet;
  *actual = *expected = *actual && *expected;
}

static uint32_t *stats_of(const SchedulerUnit *unit, PortOut *out) {
  return is_warp(unit) ? out->warp.stats : out->block.stats;
}

/* Puts the reference's counters in the Verilog's order. One that it does not keep is taken on
 * trust. */
static void line_up_stats(SchedulerUnit *unit) {
  const Dut *dut = unit->setup.dut;
  uint32_t kept[PORT_MAX_STATS], *expected = stats_of(unit, &unit->expected);
  memcpy(kept, expected, sizeof kept);
  memcpy(expected, stats_of(unit, &unit->out), sizeof kept);
  for (unsigned i = 0; i < dut->design.stats.count; i++)
    if (dut->reference_stat[i] >= 0) expected[i] = kept[dut->reference_stat[i]];
}

/* Up to the end of the port's own outputs, which are longest in a WarpOut. */
static bool same_bytes(const PortOut *a, const PortOut *b) {
  uint64_t difference = 0;
  for (size_t i = 0; i * sizeof a->words[0] < offsetof(WarpOut, stats); i++)
    difference |= a->words[i] ^ b->words[i];
  return !difference;
}

static void compare(SchedulerUnit *unit) {
  if (!unit->setup.dut->design.built_in) agree_on_quiet(unit);
  unit->failure.mismatch = signals_differ(&unit->port->outputs, &unit->out, &unit->expected);
}

static inline const char *step_rtl(SchedulerUnit *unit, bool reset, const PortIn *in) {
  return unit->setup.shim->step(unit->rtl, reset, in, &unit->out);
}

bool unit_step(SchedulerUnit *unit, const PortIn *in) {
  Failure *failure = &unit->failure;
  bool monitored = !unit->setup.no_monitor;
  if (!unit->rtl)
    step_reference(unit, in, &unit->out);
  else if (!unit->is_skipped && (failure->stop = step_rtl(unit, false, in)))
    return false;
  if (!unit->is_skipped)
    unit->claims_quiet = is_warp(unit) ? unit->out.warp.quiet : unit->out.block.quiet;
  if (monitored) failure->rule = monitor_check(&unit->monitor, in, &unit->out);
  if (unit->rtl && unit->reference) {
    step_reference(unit, in, &unit->expected);
    bool has_stats = unit->setup.dut->design.stats.count;
    if (has_stats) line_up_stats(unit);
    if (has_stats || !same_bytes(&unit->out, &unit->expected)) compare(unit);
  }
  if (failure->rule || failure->mismatch) return false;
  if (monitored) monitor_clock(&unit->monitor, in, &unit->out);
  return true;
}

void unit_reset(SchedulerUnit *unit, const PortIn *in) {
  if (unit->rtl) step_rtl(unit, true, in);
  memset(&unit->out, 0, sizeof unit->out);
  unit->expected = unit->out;
  unit->claims_quiet = unit->is_skipped = false;
  end_checks(unit);
  start_checks(unit);
}

bool unit_failed(const SchedulerUnit *unit) {
  return unit->failure.mismatch || unit->failure.rule || unit->failure.stop;
}

unsigned unit_decisions(const SchedulerUnit *unit) {
  if (!is_warp(unit)) return unit->out.block.valid;
  return bits_count(unit->out.warp.fetch) + bits_count(unit->out.warp.issue);
}
