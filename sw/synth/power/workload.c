#include "sw/synth/power/workload.h"

#include <inttypes.h>

#include "base/bits.h"
#include "base/file.h"
#include "sw/run/subrun.h"
#include "tb/cosim/replay/traffic.h"

bool workload_record(Workload *workload, const Design *design, const ActivityRun *activity,
                     Error *error) {
  *workload = (Workload){design, .folder = make_scratch_folder(error)};
  if (!workload->folder) return false;
  char *request =
      traffic_request(design->port.params.kind, 0, WORKLOAD_MAX_STEPS, workload->folder);
  Process run = subrun_begin_quick(activity->options);
  run.folder = activity->folder;
  process_setenv(&run, TRAFFIC_ENVIRONMENT, request);
  json_t *stats = subrun_finish(&run, activity->command, activity->is_shipped, error);
  workload->cycles = (uint64_t)json_integer_value(json_at(stats, "total.cycles"));
  if (!stats)
    fail_with(error, error->status == STATUS_MISMATCH ? STATUS_MISMATCH : STATUS_UNABLE,
              "there is no activity, since %s", error->message);
  else if (!workload->cycles)
    fail(error, "%s launched no kernel, so it gives no activity", activity->command[0]);
  json_decref(stats);
  free(request);
  return workload->cycles;
}

void workload_free(Workload *workload) { remove_scratch_folder(workload->folder); }

/* One bit of a port, in the netlist and in a TrafficStep. */
typedef struct {
  const Signal *signal;
  NetId net;
  unsigned place;
} PortBit;

typedef struct {
  const Workload *workload;
  Simulator *simulator;
  PortBit *inputs, *outputs; /* stb_ds arrays */
  const NetId *reset;        /* or NULL */
  uint64_t cycles;           /* of the files that have been played */
  Played *played;
} Player;

static const NetId *nets_of(const Netlist *netlist, const char *name, const char *suffix) {
  PortNets *ports = netlist->ports;
  char *port = xasprintf("%s%s", name, suffix);
  const NetId *nets = shget(ports, port);
  free(port);
  return nets;
}

/* A scheduler's own counters need not be the reference's, and are left out. */
static PortBit *list_bits(const Netlist *netlist, const Signals *signals, bool is_input) {
  size_t record = is_input ? offsetof(TrafficStep, in) : offsetof(TrafficStep, out);
  PortBit *bits = NULL;
  FOR_EACH_SIGNAL(signal, signals) {
    const NetId *nets = nets_of(netlist, signal->name, is_input ? "_i" : "_o");
    for (unsigned i = 0; (is_input || !signal->is_optional) && i < arrlenu(nets); i++) {
      size_t element = record + signal->offset + (size_t)(i / signal->bits) * signal->size;
      if (!is_input || netlist->nets[nets[i]].sinks)
        arrput(bits, ((PortBit){signal, nets[i], (unsigned)element * 8 + i % signal->bits}));
    }
  }
  return bits;
}

static bool bit_of(const TrafficStep *step, const PortBit *bit) {
  return ((const uint8_t *)step)[bit->place / 8] >> bit->place % 8 & 1;
}

static void apply(const Player *player, const TrafficStep *step, bool with_events) {
  for (const PortBit *bit = player->inputs; bit < player->inputs + arrlen(player->inputs); bit++)
    simulator_set(player->simulator, bit->net,
                  bit_of(step, bit) && (with_events || bit->signal->role != SIGNAL_EVENT));
  simulator_settle(player->simulator);
}

/* Cycles that the run skipped, since the unit was quiet or no kernel was running. */
static void pass_time(Player *player, const TrafficStep *last, uint64_t cycles) {
  if (!cycles) return;
  apply(player, last, false);
  simulator_idle(player->simulator, cycles);
}

static bool check_outputs(const Player *player, const TrafficStep *step, Error *error) {
  for (const PortBit *bit = player->outputs; bit < player->outputs + arrlen(player->outputs); bit++)
    if (simulator_get(player->simulator, bit->net) != bit_of(step, bit) &&
        signal_matters(bit->signal, &step->out))
      return fail_with(
          error, STATUS_MISMATCH,
          "at cycle %" PRIu64
          " the netlist's %s_o is not what the scheduler gave in the run.\n"
          "  It may depend on an initial value, an 'x, or code that only one of simulation and "
          "synthesis reads.",
          step->cycle, bit->signal->name);
  return true;
}

static void power_on(const Player *player) {
  if (player->reset) simulator_set(player->simulator, *player->reset, false);
  apply(player, &(TrafficStep){0}, false);
  simulator_clock(player->simulator);
  if (player->reset) simulator_set(player->simulator, *player->reset, true);
  apply(player, &(TrafficStep){0}, false);
  if (!player->cycles) simulator_clear_activity(player->simulator);
}

static bool play_file(Player *player, FILE *file, Error *error) {
  bool is_warp = player->workload->design->port.params.kind == PORT_WARP;
  TrafficStep step = {0}, last = {0};
  uint64_t steps = 0, next_cycle = 0;
  power_on(player);
  for (; traffic_next(file, &step); last = step, steps++) {
    if (!steps && player->cycles)
      next_cycle = step.cycle; /* a later process may count from there */
    pass_time(player, &last, step.cycle - MIN(step.cycle, next_cycle));
    apply(player, &step, true);
    if (!check_outputs(player, &step, error)) return false;
    simulator_clock(player->simulator);
    next_cycle = step.cycle + 1;
    player->played->decisions +=
        is_warp ? bits_count(step.out.warp.issue) + bits_count(step.out.warp.fetch)
                : step.out.block.valid;
  }
  apply(player, &last, false);
  player->played->is_cut |= steps == WORKLOAD_MAX_STEPS;
  player->cycles = simulator_activity(player->simulator)->cycles;
  return true;
}

bool workload_play(const Workload *workload, const Netlist *netlist, Simulator *simulator,
                   Played *played, Error *error) {
  const Port *port = &workload->design->port;
  *played = (Played){0};
  Player player = {workload,
                   simulator,
                   list_bits(netlist, &port->inputs, true),
                   list_bits(netlist, &port->outputs, false),
                   nets_of(netlist, "rst", "_ni"),
                   .played = played};
  char **names = list_folder(workload->folder, TRAFFIC_SUFFIX);
  bool ok = names || fail(error, "the program left no traffic; does it clear its environment?");
  for (size_t i = 0; ok && i < arrlenu(names); i++) {
    char *path = xasprintf("%s/%s" TRAFFIC_SUFFIX, workload->folder, names[i]);
    FILE *file = fopen(path, "rbe");
    ok = file ? play_file(&player, file, error) : fail_on(error, "read", path);
    if (file) fclose(file);
    free(path);
  }
  if (!played->is_cut && workload->cycles > player.cycles)
    simulator_idle(simulator, workload->cycles - player.cycles);
  strings_free(names);
  arrfree(player.inputs);
  arrfree(player.outputs);
  return ok;
}
