/* The netlist against the RTL: the synthesized gates follow a bench, output for output. */
#include "tb/signoff/gates.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "sw/signoff/step.h"
#include "tb/stimulus/sizes.h"

enum { CYCLES = 2000 }; /* for each minute */
enum { MOST_QUEUE_ENTRIES = 512 };
#define GATES_SHARE 0.2

typedef struct {
  const Dut *dut;
  Gates *gates;
  uint64_t episodes;
  Error difference; /* the first */
} Follower;

static void note_difference(Follower *follower, const SchedulerUnit *unit, const Step *step,
                            const PortOut *ours, const PortOut *theirs, unsigned wrong) {
  const Signal *output = signals_differ(&unit->port->outputs, ours, theirs);
  char *rtl = signal_format(output, ours), *netlist = signal_format(output, theirs);
  fail_with(&follower->difference, STATUS_MISMATCH,
            "the netlist of %s disagrees with its RTL on %s_o, at cycle %" PRIu64
            " of episode %" PRIu64 "\n  rtl:     %s\n  netlist: %s\n  ",
            dut_name(follower->dut), output->name, step->cycle, follower->episodes, rtl, netlist);
  if (wrong < GATES_COPIES)
    error_append(&follower->difference,
                 "It does in %u of %d power-on states, so a register needs a reset.", wrong,
                 GATES_COPIES);
  else
    error_append(&follower->difference,
                 "It does in every power-on state. Synthesis reads the Verilog in another way: look"
                 " for\n  `ifdef SYNTHESIS, translate_off, a delay, or a blocking assignment that"
                 " another clocked block reads.");
  free(rtl);
  free(netlist);
}

static void follow(void *context, const SchedulerUnit *unit, const Step *step) {
  Follower *follower = context;
  if (follower->difference.message || unit_failed(unit)) return;
  if (!step->cycle) follower->episodes++, gates_power_on(follower->gates);
  if (unit->is_skipped) return;
  PortOut ours = unit->out, theirs;
  *(unit->port->params.kind == PORT_WARP ? &ours.warp.quiet : &ours.block.quiet) =
      unit->claims_quiet;
  unsigned wrong;
  if (!gates_step(follower->gates, step, &ours, &theirs, &wrong))
    note_difference(follower, unit, step, &ours, &theirs, wrong);
}

static bool compare_at(const Signoff *signoff, const Dut *dut, json_t *step, Error *error) {
  const Design *design = &dut->design;
  Follower follower = {dut, .gates = gates_synthesize(design, signoff->request->seed, error)};
  if (!follower.gates) return false;
  set_count(step, "gates", gates_count(follower.gates));
  set_count(step, "flip_flops", gates_flip_flops(follower.gates));
  set_count(step, "power_on_states", GATES_COPIES);
  Bench bench = {.unit = {dut, variant_load(design, VARIANT_BENCH, error)},
                 .seed = signoff->request->seed,
                 .cycles = job_effort(signoff, CYCLES),
                 .watcher = {follow, &follower}};
  bench.deadline = job_deadline(signoff, GATES_SHARE);
  bool ok = bench.unit.shim && job_bench(signoff, &bench, "gates", step, error) &&
            (!follower.difference.message ||
             fail_with(error, STATUS_MISMATCH, "%s", follower.difference.message));
  if (ok)
    set_text(step, "summary",
             "%zu gates and %zu flip-flops agree for %" PRIu64 " cycles, from %d power-on states",
             gates_count(follower.gates), gates_flip_flops(follower.gates),
             count_at(step, "cycles"), GATES_COPIES);
  error_clear(&follower.difference);
  gates_free(follower.gates);
  return ok;
}

/* `steal`'s queues hold 126 flip-flops for each entry, and Yosys would map every one apart. */
static bool compare(const Signoff *signoff, json_t *step, Error *error) {
  const Design *design = &signoff->dut.design;
  const BlockParams *block = &design->port.params.block;
  if (!design->built_in || strcmp(dut_name(&signoff->dut), "steal") != 0 ||
      block->sms * block->steal_queue <= MOST_QUEUE_ENTRIES)
    return compare_at(signoff, &signoff->dut, step, error);
  PortParams params = params_at_size(&design->port.params, SIZE_FERMI);
  char *size = size_text(&params);
  Dut dut;
  bool ok = job_open(signoff, &params, &dut, error) && compare_at(signoff, &dut, step, error);
  set_text(step, "size", "%s", size);
  if (ok) set_text(step, "summary", "%s, at %s", text_at(step, "summary"), size);
  dut_free(&dut);
  free(size);
  return ok;
}

void gates_start(Signoff *signoff, json_t *step) {
  static const Job job = {STEP_GATES, RANK_FAULTS, .work = compare};
  job_add(signoff, &job, step, "netlist");
}

bool gates_conclude(Signoff *signoff, json_t *step) {
  (void)signoff, (void)step;
  return true;
}
