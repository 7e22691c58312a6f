#include "sw/synth/layout/clock_tree.h"

#include <math.h>
#include <string.h>

enum { BUFFER_FAN_OUT = 16, GATE_FAN_OUT = 8, ROOT_FAN_OUT = 1 };

static NetId *clock_of(const Netlist *netlist, uint32_t number) {
  const Instance *instance = &netlist->instances[number];
  return &inputs_of(netlist, instance)[clock_input(instance)];
}

/* By gate and then by name, so that a register's bits, which lie together, share a buffer. */
static int compare_sinks(const void *a, const void *b, void *instances) {
  uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
  const Instance *left = (Instance *)instances + first, *right = (Instance *)instances + second;
  if (left->gate != right->gate) return left->gate < right->gate ? -1 : 1;
  int order = strverscmp(left->name, right->name);
  return order ? order : first < second ? -1 : 1;
}

/* Overwrites `sinks`. */
static void grow(Netlist *netlist, const Cell *buffer, uint32_t *sinks, size_t count) {
  uint32_t gate = netlist->instances[sinks[0]].gate;
  bool is_root = gate == NO_INSTANCE;
  while (count > (is_root ? ROOT_FAN_OUT : GATE_FAN_OUT)) {
    size_t buffers = (count + BUFFER_FAN_OUT - 1) / BUFFER_FAN_OUT;
    for (size_t n = 0; n < buffers; n++) {
      size_t first = n * count / buffers, end = (n + 1) * count / buffers;
      Instance *added =
          netlist_add(netlist, (Instance){ROLE_CLOCK_BUFFER, .cell = buffer,
                                          .module = netlist->instances[sinks[first]].module});
      added->gate = gate;
      for (size_t i = first; i < end; i++)
        *clock_of(netlist, sinks[i]) = *outputs_of(netlist, added);
      sinks[n] = (uint32_t)(added - netlist->instances);
    }
    count = buffers;
  }
  for (size_t i = 0; i < count; i++)
    *clock_of(netlist, sinks[i]) =
        is_root ? netlist->clock : *outputs_of(netlist, &netlist->instances[gate]);
}

void clock_tree_build(Netlist *netlist) {
  const Cell *flip_flop = netlist->library->flip_flop;
  const Cell *buffer = library_buffer_for(
      netlist->library, BUFFER_FAN_OUT * flip_flop->pins[flip_flop->clock].capacitance[RISE]);
  uint32_t *sinks = NULL;
  for (uint32_t n = 0; n < arrlenu(netlist->instances); n++) {
    if (!is_clocked(&netlist->instances[n]) || netlist->instances[n].is_port) continue;
    uint32_t source = netlist->nets[*clock_of(netlist, n)].driver;
    if (source != NO_INSTANCE && netlist->instances[source].role == ROLE_CLOCK_GATE)
      netlist->instances[n].gate = source;
    arrput(sinks, n);
  }
  size_t count = arrlenu(sinks);
  if (count) qsort_r(sinks, count, sizeof *sinks, compare_sinks, netlist->instances);
  for (size_t first = 0, end = 0; first < count; first = end) {
    uint32_t gate = netlist->instances[sinks[first]].gate;
    while (end < count && netlist->instances[sinks[end]].gate == gate) end++;
    grow(netlist, buffer, sinks + first, end - first);
  }
  arrfree(sinks);
  netlist_connect(netlist);
}

/* When the clock reaches an instance. */
static double arrival_at(const Netlist *netlist, uint32_t number, double *slew) {
  const Net *net = &netlist->nets[*clock_of(netlist, number)];
  *slew = netlist->library->yardsticks.fo4_ns;
  if (net->driver == NO_INSTANCE) return 0;
  double before = arrival_at(netlist, net->driver, slew);
  return before +
         cell_delay(netlist->instances[net->driver].cell, *slew, net->pins[RISE] + net->wire, slew);
}

double clock_tree_time(Netlist *netlist) {
  double latency = 0, slews = 0, count = 0, slew;
  FOR_EACH_INSTANCE(instance, netlist) instance->lead = 0;
  for (uint32_t n = 0; n < arrlenu(netlist->instances); n++) {
    const Instance *instance = &netlist->instances[n];
    if (!is_clocked(instance) || instance->is_port || instance->role == ROLE_CLOCK_GATE) continue;
    double arrival = arrival_at(netlist, n, &slew);
    latency = fmax(latency, arrival);
    slews += slew;
    count++;
    if (instance->gate == NO_INSTANCE) continue;
    Instance *gate = &netlist->instances[instance->gate];
    gate->lead = fmax(gate->lead, arrival - arrival_at(netlist, instance->gate, &slew));
  }
  netlist->clock_slew = count ? slews / count : 0;
  return latency;
}
