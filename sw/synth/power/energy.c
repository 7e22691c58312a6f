#include "sw/synth/power/energy.h"

#include <math.h>

void energy_add(Energy *sum, Energy part) {
  sum->dynamic_pj += part.dynamic_pj;
  sum->clock_pj += part.clock_pj;
  sum->leakage_nw += part.leakage_nw;
}

static bool is_in_tree(const Instance *instance) {
  return instance->role == ROLE_CLOCK_GATE || instance->role == ROLE_CLOCK_BUFFER;
}

static bool is_clock(const Netlist *netlist, NetId net) {
  uint32_t driver = netlist->nets[net].driver;
  return driver == NO_INSTANCE ? net == netlist->clock : is_in_tree(&netlist->instances[driver]);
}

double toggles_of(const Netlist *netlist, const Activity *activity, NetId net) {
  if (!is_clock(netlist, net)) return (double)activity->toggles[net];
  uint32_t gate = netlist->nets[net].driver;
  if (gate != NO_INSTANCE && netlist->instances[gate].role == ROLE_CLOCK_BUFFER)
    gate = netlist->instances[gate].gate;
  return EDGES * (double)(gate == NO_INSTANCE ? activity->cycles : activity->uses[gate]);
}

static double load_of(const Netlist *netlist, NetId id) {
  const Net *net = &netlist->nets[id];
  return (net->pins[RISE] + net->pins[FALL]) / EDGES + net->wire;
}

static double slew_of(const Timing *timing, NetId net) {
  if (is_clock(timing->netlist, net)) return timing->netlist->clock_slew;
  return (timing->arrivals[net][RISE].slew + timing->arrivals[net][FALL].slew) / EDGES;
}

/* For one change of a pin: the mean over its edges and the cell's states, in which each input
 * counts as often as it changes. */
static double internal_energy(const Timing *timing, const Activity *activity,
                              const Instance *instance, unsigned pin) {
  const Netlist *netlist = timing->netlist;
  const NetId *nets = inputs_of(netlist, instance);
  const InternalPower *powers = instance->cell->pins[pin].powers;
  unsigned states[TRUTH_VARIABLES] = {0};
  for (size_t i = 0; i < arrlenu(powers); i++) states[powers[i].from]++;
  double sum = 0, weights = 0;
  for (const InternalPower *power = powers; power < powers + arrlen(powers); power++) {
    double weight = toggles_of(netlist, activity, nets[power->from]) / states[power->from];
    for (Edge edge = 0; edge < EDGES; edge++) {
      sum += weight * lookup_at(&power->energy[edge], slew_of(timing, nets[power->from]),
                                load_of(netlist, nets[pin]));
      weights += weight;
    }
  }
  return weights ? instance->cell->supplies * sum / weights : 0;
}

/* A gate's input has energy of its own only for the changes that do not reach the output. */
static double share_unanswered(const Netlist *netlist, const Activity *activity,
                               const Instance *instance) {
  if (is_clocked(instance)) return 1;
  double in = 0, out = toggles_of(netlist, activity, *outputs_of(netlist, instance));
  for (unsigned i = 0; i < instance->inputs; i++)
    in += toggles_of(netlist, activity, inputs_of(netlist, instance)[i]);
  return in > out ? 1 - out / in : 0;
}

static Energy energy_in_ram(const Netlist *netlist, const Activity *activity,
                            const Instance *port) {
  const Ram *ram = &netlist->rams[port->ram];
  double each = port->role == ROLE_READ_PORT ? ram->cost.read_pj : ram->cost.write_pj;
  return (Energy){
      .dynamic_pj = each * (double)activity->uses[port - netlist->instances],
      .leakage_nw = ram->cost.leakage_nw / (ram->shape.read_ports + ram->shape.write_ports)};
}

Energy energy_of(const Timing *timing, const Activity *activity, const Instance *instance) {
  const Netlist *netlist = timing->netlist;
  bool is_own_cell = instance->cell && !instance->is_port;
  Energy energy = !instance->cell ? energy_in_ram(netlist, activity, instance)
                                  : (Energy){.leakage_nw = is_own_cell * instance->cell->leakage};
  double unanswered = is_own_cell ? share_unanswered(netlist, activity, instance) : 0;
  for (unsigned pin = 0; pin < instance->inputs + instance->outputs; pin++) {
    NetId net = inputs_of(netlist, instance)[pin];
    double toggles = toggles_of(netlist, activity, net);
    if (!toggles) continue;
    double each = is_own_cell ? internal_energy(timing, activity, instance, pin) : 0;
    if (pin < instance->inputs)
      each *= unanswered;
    else
      each += load_of(netlist, net) * pow(netlist->library->volts, 2) / 2;
    *(is_in_tree(instance) || is_clock(netlist, net) ? &energy.clock_pj : &energy.dynamic_pj) +=
        toggles * each;
  }
  return energy;
}
